import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;

/** Keeps a JVM in turmoil, and its heap within the invariants of hotspot/invariants.py. */
class Stress {
    /** Never changes. */
    static class Fixed {
        Object other;
    }

    /** Its members are replaced all the time. */
    static class Replaced {
        long value;
    }

    /** Each worker holds the last one, and perhaps the next. */
    static class Litter {
        final byte[] bytes = new byte[1000];
    }

    /** Comes and goes, each with one array. */
    static class Ballast {
        final Ballast[] cargo = new Ballast[60];
    }

    /** On the stack of a virtual thread that stays. */
    static class Parked {}

    /** On the stack of one that ends soon. */
    static class Token {}

    interface Step {
        void take() throws Exception;
    }

    static final int WORKERS = 2, PARKED = 50, TOKENS = 100, BALLAST = 300_000;
    static final Fixed[] fixed = new Fixed[300_000];
    static final Replaced[] replaced = new Replaced[50_000];
    static final Litter[] litter = new Litter[WORKERS];
    static final Object[] generations = new Object[3];
    static final Semaphore tokens = new Semaphore(TOKENS);
    static List<Ballast> ballast;
    static int generation;

    /** @param lifetime the least number of collections between two generations */
    static void begin(int lifetime) throws Exception {
        for (int i = 0; i < fixed.length; i++)
            fixed[i] = new Fixed();
        for (int i = 0; i < replaced.length; i++)
            replaced[i] = new Replaced();
        if (VirtualThreads.EXIST) {
            VirtualThreads.park(PARKED, Parked::new);
            repeat(Stress::startVirtualThread);
        }
        for (int i = 0; i < WORKERS; i++) {
            int worker = i;
            repeat(() -> work(worker));
        }
        PrintStream deaths = new PrintStream(new FileOutputStream("deaths.txt"), true);
        repeat(() -> succeed(deaths, lifetime));
    }

    static void repeat(Step step) {
        Thread thread = new Thread(() -> {
            try {
                while (true)
                    step.take();
            } catch (Throwable error) {
                error.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static void work(int worker) throws InterruptedException {
        for (int i = 0; i < 100; i++) {
            litter[worker] = new Litter();
            if (i % 4 == 0)
                replaced[ThreadLocalRandom.current().nextInt(replaced.length)] = new Replaced();
        }
        Thread.sleep(2);
    }

    static void startVirtualThread() throws Exception {
        tokens.acquire();
        VirtualThreads.start(() -> {
            carry(ThreadLocalRandom.current().nextInt(30));
            tokens.release();
        });
    }

    static void carry(int depth) {
        if (depth > 0) {
            carry(depth - 1);
            return;
        }
        Token token = new Token();
        try {
            Thread.sleep(200);
        } catch (InterruptedException error) {
            throw new IllegalStateException(error);
        }
        Reference.reachabilityFence(token);
    }

    static void succeed(PrintStream deaths, int lifetime) throws Exception {
        generations[generation % 3] = makeGeneration(generation);
        if (generation >= 2) {
            generations[(generation - 2) % 3] = null;
            deaths.println(System.currentTimeMillis());
        }
        generation++;
        long until = collections() + lifetime;
        do
            Thread.sleep(50);
        while (collections() < until);
    }

    /** The seal is made last, and dies together with the markers. */
    static Object makeGeneration(int number) throws Exception {
        Definer loader = new Definer("generation-" + number);
        for (int i = 0; i < number % 20; i++)
            loader.define("stress/Unused" + i, i);
        Class<?> marker = loader.define("stress/Marker" + number, 1 + number % 7);
        Object[] markers = Definer.instances(marker, 100 + number * 37 % 900);
        return List.of(markers, Definer.instances(loader.define("stress/Seal", 0), 1));
    }

    /** Those that age objects. */
    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
            if (!collector.getName().contains("Concurrent"))
                count += collector.getCollectionCount();
        return count;
    }

    static void collect(int milliseconds, int gap) throws InterruptedException {
        long end = System.nanoTime() + milliseconds * 1_000_000L;
        while (System.nanoTime() < end) {
            System.gc();
            if (gap > 0)
                Thread.sleep(gap);
        }
    }

    /** The heap grows, and then shrinks while the censuses of its largest state are being counted. */
    static void swell(int milliseconds) throws InterruptedException {
        ballast = new ArrayList<>();
        long start = System.nanoTime();
        for (int step = 1; step <= 100; step++) {
            while (ballast.size() < BALLAST / 100 * step)
                ballast.add(new Ballast());
            Thread.sleep(Math.max(0, milliseconds * step / 100 - (System.nanoTime() - start) / 1_000_000));
        }
        System.gc();
        ballast = null;
        Thread.sleep(ThreadLocalRandom.current().nextInt(30));
        System.gc();
        System.gc();
    }

    static long unloadedClasses() {
        return ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
    }
}
