// A small search server that brings its own load: something to try ccviz on.
//
//     frontend ──▶ worker-N ──▶ frontend    each worker answers from its own shard, which fits a core's cache
//                     └───────▶ journal     one request in eight is an update, and is logged
//     compactor                             sorts a shard now and then, holding its lock
//
// The load comes in waves: a calm, then a rush. Left alone, the threads wander from core to core and the
// shards have to follow them. With --pin, each thread stays on one core.
#include <ccviz/marks.h>
#include <err.h>
#include <getopt.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// Keeps a function a frame of its own, so that the profile reads like the source.
#define STEP static __attribute__((noinline))

enum {
    MAX_WORKERS = 256,
    SHARD_DOCUMENTS = 1 << 16,
    JOURNAL_BATCH = 8,
    COMPACTION_PAUSE_MS = 300,
};

static const double CALM_SECONDS = 0.8, RUSH_SECONDS = 0.6;

// A pipe of 64-bit messages.
struct queue {
    int out, in;
};

struct worker {
    pthread_t thread;
    struct queue requests;
    pthread_mutex_t lock; // of the shard
    uint32_t shard[SHARD_DOCUMENTS];
};

static struct {
    bool pin;
    int workers;
    double seconds;
    long requests; // 0 where time is the limit
} options = {.seconds = 4};

static cpu_set_t allowed_cores;
static struct worker workers[MAX_WORKERS];
static struct queue replies, updates, closing;

// Plumbing

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static inline uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15 + 1;
    return value ^ value >> 29;
}

static struct queue queue_open(void)
{
    int ends[2];
    if (pipe(ends) != 0)
        err(1, "cannot make a queue");
    return (struct queue){.out = ends[0], .in = ends[1]};
}

static void queue_put(struct queue queue, uint64_t message)
{
    if (write(queue.in, &message, sizeof message) != sizeof message)
        err(1, "cannot write to a queue");
}

// False once the queue is closed and empty.
static bool queue_take(struct queue queue, uint64_t *message)
{
    return read(queue.out, message, sizeof *message) == sizeof *message;
}

static pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    errno = pthread_create(&thread, NULL, run, argument);
    if (errno)
        err(1, "cannot start a thread");
    return thread;
}

// Names the calling thread and, with --pin, binds it to a core. Seats go round the allowed cores.
static void settle(const char *name, int seat)
{
    pthread_setname_np(pthread_self(), name);
    if (!options.pin)
        return;
    int core = -1;
    for (int left = seat % CPU_COUNT(&allowed_cores); left >= 0; left -= CPU_ISSET(core, &allowed_cores))
        core++;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    if (sched_setaffinity(0, sizeof only, &only) != 0)
        err(1, "cannot pin %s to core %d", name, core);
}

// The workers

STEP uint64_t checksum(uint64_t sum, int words)
{
    for (int i = 0; i < words; i++)
        sum = scramble(sum + i);
    return sum;
}

STEP uint64_t parse_query(uint64_t request)
{
    for (int token = 0; token < 12000; token++)
        request = scramble(request ^ token);
    return request;
}

// Each step depends on the last, so this is as fast as the shard is near.
STEP uint64_t search_index(const uint32_t *shard, uint64_t query)
{
    for (int step = 0; step < 40000; step++)
        query = query * 5 + shard[(query >> 7) % SHARD_DOCUMENTS];
    return query;
}

STEP uint64_t rank_results(const uint32_t *shard, uint64_t matches)
{
    uint64_t best = 0;
    for (int document = 0; document < SHARD_DOCUMENTS; document++) {
        uint64_t score = scramble(matches + shard[document]);
        best = score > best ? score : best;
    }
    return best;
}

STEP void handle_request(struct worker *worker, uint64_t request)
{
    uint64_t query = parse_query(request);
    bool is_update = query % 8 == 0;

    pthread_mutex_lock(&worker->lock);
    uint64_t answer = rank_results(worker->shard, search_index(worker->shard, query));
    if (is_update)
        worker->shard[answer % SHARD_DOCUMENTS] = query;
    pthread_mutex_unlock(&worker->lock);

    if (is_update)
        queue_put(updates, query);
    queue_put(replies, checksum(answer, 6000));
}

static void *serve_shard(void *argument)
{
    struct worker *worker = argument;
    int number = worker - workers;
    char name[24];
    snprintf(name, sizeof name, "worker-%d", number);
    settle(name, number);
    for (uint64_t request; queue_take(worker->requests, &request);)
        handle_request(worker, request);
    return NULL;
}

// The background threads

static void *keep_journal(void *unused)
{
    static volatile uint64_t written;
    settle("journal", options.workers + 1);
    for (uint64_t update, count = 1; queue_take(updates, &update); count++) {
        written = checksum(written ^ update, 30000);
        if (count % JOURNAL_BATCH == 0)
            usleep(500); // as if for the disk
    }
    return unused;
}

// Shell's sort.
STEP void sort_documents(uint32_t *shard)
{
    for (int gap = SHARD_DOCUMENTS / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (int next = gap; next < SHARD_DOCUMENTS; next++) {
            uint32_t document = shard[next];
            int at = next;
            for (; at >= gap && shard[at - gap] > document; at -= gap)
                shard[at] = shard[at - gap];
            shard[at] = document;
        }
    }
}

STEP void compact_shard(struct worker *worker)
{
    CCVIZ_MARK_SCOPE("compaction");
    pthread_mutex_lock(&worker->lock);
    sort_documents(worker->shard);
    pthread_mutex_unlock(&worker->lock);
}

static void *compact_in_turn(void *unused)
{
    settle("compactor", options.workers + 2);
    struct pollfd closed = {closing.out, POLLIN, 0};
    for (int turn = 0; poll(&closed, 1, COMPACTION_PAUSE_MS) <= 0; turn++)
        compact_shard(&workers[turn % options.workers]);
    return unused;
}

// The load

static struct {
    double start, seconds;
    long sent, answered;
} load;

static bool load_is_over(void)
{
    return options.requests ? load.sent >= options.requests : seconds_now() >= load.start + options.seconds;
}

// Each client sends a request, and its next as soon as it has the answer.
STEP void run_clients(int clients, double seconds)
{
    uint64_t reply;
    for (double end = seconds_now() + seconds; seconds_now() < end && !load_is_over();) {
        if (load.sent - load.answered < clients) {
            uint64_t request = scramble(++load.sent);
            queue_put(workers[request % options.workers].requests, request);
        } else {
            load.answered += queue_take(replies, &reply);
        }
    }
}

static void *generate_load(void *unused)
{
    settle("frontend", options.workers);
    load.start = seconds_now();
    while (!load_is_over()) {
        run_clients((options.workers + 3) / 4, CALM_SECONDS);
        if (load_is_over())
            break;
        CCVIZ_MARK_SCOPE("rush");
        run_clients(options.workers * 2, RUSH_SECONDS);
    }
    for (uint64_t reply; load.answered < load.sent;)
        load.answered += queue_take(replies, &reply);
    load.seconds = seconds_now() - load.start;
    return unused;
}

// Starting and stopping

static _Noreturn void usage(int status)
{
    fputs("usage: server [--pin] [--workers N] [--duration SECONDS | --requests N]\n"
          "  --pin         keep each thread on one core\n"
          "  --workers N   by default three for every two cores, from 4 to 48\n"
          "  --duration S  serve for this long; 4 seconds by default\n"
          "  --requests N  serve this many requests, however long it takes\n",
          status ? stderr : stdout);
    exit(status);
}

static double number_between(const char *text, double least, double most)
{
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number >= least && number <= most))
        errx(2, "'%s' is not a number from %g to %g", text, least, most);
    return number;
}

static void read_options(int count, char **words)
{
    static const struct option known[] = {
        {"pin", no_argument, NULL, 'p'},
        {"workers", required_argument, NULL, 'w'},
        {"duration", required_argument, NULL, 'd'},
        {"requests", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    int fitting = CPU_COUNT(&allowed_cores) * 3 / 2;
    options.workers = fitting < 4 ? 4 : fitting > 48 ? 48 : fitting;
    for (int option; (option = getopt_long(count, words, "h", known, NULL)) != -1;) {
        if (option == 'p')
            options.pin = true;
        else if (option == 'w')
            options.workers = number_between(optarg, 1, MAX_WORKERS);
        else if (option == 'd')
            options.seconds = number_between(optarg, 0.01, 86400);
        else if (option == 'r')
            options.requests = number_between(optarg, 1, 1e12);
        else
            usage(option == 'h' ? 0 : 2);
    }
    if (optind < count)
        usage(2);
}

static void start_workers(void)
{
    for (struct worker *worker = workers; worker < workers + options.workers; worker++) {
        for (int document = 0; document < SHARD_DOCUMENTS; document++)
            worker->shard[document] = scramble(document);
        worker->requests = queue_open();
        pthread_mutex_init(&worker->lock, NULL);
        worker->thread = start_thread(serve_shard, worker);
    }
}

static void stop_workers(void)
{
    for (int i = 0; i < options.workers; i++) {
        close(workers[i].requests.in);
        pthread_join(workers[i].thread, NULL);
    }
}

int main(int count, char **words)
{
    if (sched_getaffinity(0, sizeof allowed_cores, &allowed_cores) != 0)
        err(1, "cannot tell which cores are allowed");
    read_options(count, words);

    replies = queue_open();
    updates = queue_open();
    closing = queue_open();
    start_workers();
    pthread_t journal = start_thread(keep_journal, NULL);
    pthread_t compactor = start_thread(compact_in_turn, NULL);

    pthread_join(start_thread(generate_load, NULL), NULL);

    close(closing.in);
    stop_workers();
    close(updates.in);
    pthread_join(journal, NULL);
    pthread_join(compactor, NULL);
    printf("served %ld requests in %.2f s with %d %s workers\n", load.answered, load.seconds, options.workers,
           options.pin ? "pinned" : "free");
    printf("throughput: %.0f requests/s\n", load.answered / load.seconds);
}
