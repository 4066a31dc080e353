// Spends most of its time in checksum.
public class Hot {
    static long checksum(long sum) {
        for (int i = 0; i < 1_000_000; i++)
            sum = sum * 31 + (sum >> 7);
        return sum;
    }

    public static void main(String[] arguments) {
        long sum = 1;
        for (int round = 0; round < 3000; round++)
            sum = checksum(sum);
        System.out.println(sum);
    }
}
