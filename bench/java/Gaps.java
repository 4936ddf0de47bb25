import java.util.Arrays;

/** The gaps between a program's readings of its own clock. latency/gaps.c gives the reasons. */
final class Gaps {
    private static final long SHORTEST_STALL_NS = 50_000;
    private static final long WINDOW_NS = 60_000_000;
    private static final int MOST_STALLS_PER_REQUEST = 3;

    private final long[] requestGapsNs;
    private final long[] stallStartsNs;
    private final long[] stallEndsNs;
    private int stallCount;
    int requestCount;
    long startNs;
    long nowNs;
    long idleNs;

    Gaps(int mostRequests) {
        requestGapsNs = new long[mostRequests];
        stallStartsNs = new long[mostRequests * MOST_STALLS_PER_REQUEST];
        stallEndsNs = new long[mostRequests * MOST_STALLS_PER_REQUEST];
    }

    void start() {
        startNs = nowNs = System.nanoTime();
    }

    void waitUntil(long dueNs) {
        while (nowNs < dueNs) {
            long gapNs = readGapNs();
            if (gapNs < SHORTEST_STALL_NS)
                idleNs += gapNs;
        }
    }

    void endRequest() {
        readGapNs();
        requestCount++;
    }

    /** The longest gap but for so many. */
    long longestNs(int skippedCount) {
        Arrays.sort(requestGapsNs, 0, requestCount);
        return requestGapsNs[requestCount - 1 - skippedCount];
    }

    double leastShare() {
        long mostNs = 0;
        long sumNs = 0;
        for (int first = 0, next = 0; first < stallCount; first++) {
            long endNs = stallStartsNs[first] + WINDOW_NS;
            for (; next < stallCount && stallStartsNs[next] < endNs; next++)
                sumNs += stallEndsNs[next] - stallStartsNs[next];
            mostNs = Math.max(mostNs, sumNs - Math.max(0, stallEndsNs[next - 1] - endNs));
            sumNs -= stallEndsNs[first] - stallStartsNs[first];
        }
        return 1 - (double) mostNs / WINDOW_NS;
    }

    private long readGapNs() {
        long beforeNs = nowNs;
        nowNs = System.nanoTime();
        long gapNs = nowNs - beforeNs;
        requestGapsNs[requestCount] = Math.max(requestGapsNs[requestCount], gapNs);
        if (gapNs >= SHORTEST_STALL_NS) {
            stallStartsNs[stallCount] = beforeNs;
            stallEndsNs[stallCount++] = nowNs;
        }
        return gapNs;
    }
}
