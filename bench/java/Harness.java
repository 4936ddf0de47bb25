import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** What the benchmarks share, as in harness.c: arguments, threads and the report. */
final class Harness {
    /** Enough for the compiler to finish and for the collector to settle its sizes. */
    private static final int WARM_UP_PASS_COUNT = 5;
    private static final int DEFAULT_HEAP_MULTIPLE = 3;
    private static final long HEAP_STEP_BYTES = 64 * 1024;

    interface Benchmark {
        /** The most that one thread keeps reachable, counted with cellBytes. */
        long liveBytes();

        /** Does one thread's work and returns its checksum. */
        long work(long heapShareBytes);

        /** The same checksum, without any object. */
        long expectedChecksum(long heapShareBytes);
    }

    private Harness() {}

    /** What a payload takes in a Boehm heap, so that every collector gets the same heap. */
    static long cellBytes(long payloadBytes) {
        final long granuleBytes = 16;
        return (payloadBytes / granuleBytes + 1) * granuleBytes;
    }

    static long sumUpTo(long count) {
        return count * (count + 1) / 2;
    }

    static void fail(String reason) {
        System.err.println(reason);
        Runtime.getRuntime().halt(1);
    }

    private static long collectionCount() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    /** The main thread takes the first job. */
    private static long runPass(Benchmark benchmark, int threadCount, long heapShareBytes)
            throws InterruptedException {
        long[] checksums = new long[threadCount];
        Thread[] threads = new Thread[threadCount];
        for (int index = 1; index < threadCount; index++) {
            int job = index;
            threads[index] = new Thread(() -> checksums[job] = benchmark.work(heapShareBytes));
            threads[index].start();
        }
        long checksum = benchmark.work(heapShareBytes);
        for (int index = 1; index < threadCount; index++) {
            threads[index].join();
            checksum += checksums[index];
        }
        if (checksum != threadCount * benchmark.expectedChecksum(heapShareBytes))
            fail("the checksum is wrong");
        return checksum;
    }

    /** The arguments are [HEAP_MULTIPLE [THREADS]]. The heap itself is set by the JVM's flags. */
    static void run(Benchmark benchmark, String[] arguments) throws InterruptedException {
        double heapMultiple = arguments.length > 0 ? Double.parseDouble(arguments[0]) : DEFAULT_HEAP_MULTIPLE;
        int threadCount = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1;
        long heapShareBytes = (long) (heapMultiple * benchmark.liveBytes());
        heapShareBytes -= heapShareBytes % HEAP_STEP_BYTES;

        for (int pass = 0; pass < WARM_UP_PASS_COUNT; pass++)
            runPass(benchmark, threadCount, heapShareBytes);
        // The timed pass starts with an empty heap, as a C program does.
        System.gc();
        long earlierCollectionCount = collectionCount();

        long startNs = System.nanoTime();
        long checksum = runPass(benchmark, threadCount, heapShareBytes);
        long passNs = System.nanoTime() - startNs;
        System.out.println("checksum=" + checksum + " heap_limit_bytes=" + heapShareBytes * threadCount
                + " collections=" + (collectionCount() - earlierCollectionCount) + " pass_ns=" + passNs);
    }
}
