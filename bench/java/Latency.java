import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** A port of latency.c. The arguments are [LIVE_MB [VOLUME]]. The heap itself is set by the JVM's flags. */
final class Latency {
    private static final int DEFAULT_LIVE_MB = 1000;
    private static final int USUAL_VOLUME = 7;
    private static final int EXTENDED_VOLUME = 9;
    private static final int WANTED_GLOBAL_CYCLES = 3;
    private static final long REQUEST_INTERVAL_NS = 80_000;
    private static final int REQUEST_BYTES = LatencyGraph.REQUEST_NODE_COUNT * LatencyGraph.NODE_BYTES;
    /** A second of requests on a small graph, which is enough for the compiler to finish. */
    private static final long WARM_UP_LIVE_BYTES = 4_000_000;
    private static final int WARM_UP_REQUEST_COUNT = 12_500;

    /** Null where the collector has none: before JDK 20, G1 does not count its concurrent cycles. */
    private static final GarbageCollectorMXBean Z_CYCLES = findCollector("ZGC (Major )?Cycles");
    private static final GarbageCollectorMXBean G1_CONCURRENT_PAUSES = findCollector("G1 Concurrent GC");
    private static final GarbageCollectorMXBean G1_FULL_CYCLES = findCollector("G1 Old Generation");
    private static final boolean COUNTS_CYCLES = Z_CYCLES != null || G1_CONCURRENT_PAUSES != null;

    private Latency() {}

    private static GarbageCollectorMXBean findCollector(String namePattern) {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(collector -> collector.getName().matches(namePattern))
                .findAny()
                .orElse(null);
    }

    /** One of G1's concurrent cycles has two pauses of its own. */
    private static long globalCycles() {
        if (!COUNTS_CYCLES)
            return 0;
        return Z_CYCLES != null ? Z_CYCLES.getCollectionCount()
                : G1_CONCURRENT_PAUSES.getCollectionCount() / 2 + G1_FULL_CYCLES.getCollectionCount();
    }

    private static void serve(LatencyGraph graph, Gaps gaps, int requestCount) {
        for (int request = 0; request < requestCount; request++) {
            gaps.waitUntil(gaps.startNs + gaps.requestCount * REQUEST_INTERVAL_NS);
            graph.serveRequest();
            gaps.endRequest();
        }
    }

    private static void warmUp() {
        Gaps gaps = new Gaps(WARM_UP_REQUEST_COUNT);
        LatencyGraph graph = new LatencyGraph(WARM_UP_LIVE_BYTES);
        gaps.start();
        while (gaps.requestCount < WARM_UP_REQUEST_COUNT)
            serve(graph, gaps, 1);
    }

    private static long peakResidentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    private static void report(Gaps gaps, long liveBytes, long cycleCount) throws IOException {
        double seconds = (gaps.nowNs - gaps.startNs) / 1e9;
        double busySeconds = seconds - gaps.idleNs / 1e9;
        double allocatedMb = (double) gaps.requestCount * REQUEST_BYTES / 1e6;
        print("live_mb=%.0f heap_mb=%.0f peak_resident_mb=%.0f%s", liveBytes / 1e6,
                Runtime.getRuntime().totalMemory() / 1e6, peakResidentBytes() / 1e6,
                COUNTS_CYCLES ? " global_cycles=" + cycleCount : "");
        print("seconds=%.2f allocated_mb=%.0f mb_per_second=%.1f mb_per_busy_second=%.1f", seconds,
                allocatedMb, allocatedMb / seconds, allocatedMb / busySeconds);
        print("gap_999_ms=%.3f least_share_percent=%.1f", gaps.longestNs(gaps.requestCount / 1000) / 1e6,
                100 * gaps.leastShare());
        print("%.3f", gaps.longestNs(0) / 1e6);
    }

    public static void main(String[] arguments) throws IOException {
        double liveMb = arguments.length > 0 ? Double.parseDouble(arguments[0]) : DEFAULT_LIVE_MB;
        long liveBytes = (long) (liveMb * 1e6);
        double volume = arguments.length > 1 ? Double.parseDouble(arguments[1]) : USUAL_VOLUME;
        double mostVolume = arguments.length > 1 || !COUNTS_CYCLES ? volume : EXTENDED_VOLUME;
        int mostRequests = (int) (mostVolume * liveBytes / REQUEST_BYTES);

        warmUp();
        Gaps gaps = new Gaps(mostRequests);
        LatencyGraph graph = new LatencyGraph(liveBytes);
        long earlierCycles = globalCycles();
        gaps.start();
        serve(graph, gaps, (int) (volume * liveBytes / REQUEST_BYTES));
        while (gaps.requestCount < mostRequests && globalCycles() - earlierCycles < WANTED_GLOBAL_CYCLES)
            serve(graph, gaps, 1);
        long cycleCount = globalCycles() - earlierCycles;
        graph.verify();
        report(gaps, liveBytes, cycleCount);
    }
}
