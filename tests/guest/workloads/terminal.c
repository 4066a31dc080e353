// Runs a command on a terminal of its own: `terminal KEYS CMD ARGS`. What is written to the named pipe KEYS
// is typed, and what the terminal shows goes to standard output. Exits as the command did.
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static ssize_t pass_on(int from, int to)
{
    char bytes[4096];
    ssize_t size = read(from, bytes, sizeof bytes);
    return size > 0 ? write(to, bytes, size) : -1;
}

int main(int count, char **words)
{
    int keys = count > 2 ? open(words[1], O_RDWR | O_CLOEXEC) : -1, screen, status;
    pid_t child =
        keys < 0 ? -1 : forkpty(&screen, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 120});
    if (child < 0)
        return 125;
    if (child == 0) {
        signal(SIGINT, SIG_DFL); // a script's background jobs ignore it
        execvp(words[2], words + 2);
        return 127;
    }
    struct pollfd watched[] = {{keys, POLLIN, 0}, {screen, POLLIN, 0}};
    while (poll(watched, 2, -1) > 0 &&
           (watched[0].revents ? pass_on(keys, screen) : pass_on(screen, STDOUT_FILENO)) > 0) {
    }
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
