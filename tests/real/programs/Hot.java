// Spends most of its time in checksum.
public class Hot {
    static long checksum(long sum) {
        for (int i = 0; i < 1_000_000; i++)
            sum = sum * 31 + (sum >> 7);
        return sum;
    }

    public static void main(String[] arguments) {
        long sum = 1;
        for (long start = System.nanoTime(); System.nanoTime() - start < 4_000_000_000L;)
            sum = checksum(sum);
        System.out.println(sum);
    }
}
