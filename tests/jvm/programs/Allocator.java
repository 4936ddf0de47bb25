import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Allocates known amounts at known lines, which a test finds by their comments. */
class Allocator {
    static final int MEGABYTE = 1 << 20, ARRAY_HEAD = 16;
    static final List<Object> kept = new ArrayList<>();
    static volatile Object litter;

    /** 128 bytes, with compressed pointers. */
    static class Link {
        Link next;
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n;
    }

    static void keepLinks(int megabytes) {
        Link last = null;
        for (int i = 0; i < megabytes * (MEGABYTE / 128); i++) {
            Link link = new Link(); // links
            link.next = last;
            last = link;
        }
        kept.add(last);
    }

    static void keepArrays(int megabytes) {
        for (int i = 0; i < megabytes * 1024; i++)
            kept.add(new byte[1024 - ARRAY_HEAD]); // arrays
    }

    static void keepGiant(int megabytes) {
        kept.add(new long[(megabytes * MEGABYTE - ARRAY_HEAD) / 8]); // giant
    }

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes * 1024; i++)
            litter = new byte[1024 - ARRAY_HEAD]; // litter
        litter = null;
    }

    static void churnBelow(int depth, int megabytes) {
        if (depth == 0)
            churn(megabytes); // bottom
        else
            churnBelow(depth - 1, megabytes); // descent
    }

    static void churnVirtually(int megabytes) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++)
            threads.add(VirtualThreads.start(() -> {
                for (int round = 0; round < megabytes / 8; round++) {
                    churn(1); // virtual
                    Thread.yield();
                }
            }));
        for (Thread thread : threads)
            thread.join();
    }

    static void drop() {
        kept.clear();
    }

    static void gcAndKeepGiant(int megabytes) {
        System.gc();
        keepGiant(megabytes);
    }

    static void exhaust() {
        litter = new byte[2 * MEGABYTE];
        try {
            while (true)
                keepLinks(1);
        } catch (OutOfMemoryError error) {
            litter = null;
        }
    }

    /** Keeps what a class of another loader has allocated, and says whether that class was then unloaded. */
    static boolean keepFromPlugin() throws Exception {
        WeakReference<Class<?>> plugin = runPlugin();
        System.gc();
        return plugin.get() == null;
    }

    static WeakReference<Class<?>> runPlugin() throws Exception {
        byte[] file = Allocator.class.getResourceAsStream("Allocator$Plugin.class").readAllBytes();
        Class<?> plugin = new ClassLoader("plugin", null) {
            Class<?> define() {
                return defineClass(null, file, 0, file.length);
            }
        }.define();
        kept.add(((Callable<?>) plugin.getConstructor().newInstance()).call());
        return new WeakReference<>(plugin);
    }

    public static class Plugin implements Callable<Object> {
        public Object call() {
            Object[] arrays = new Object[8 * 1024];
            for (int i = 0; i < arrays.length; i++)
                arrays[i] = new int[(1024 - ARRAY_HEAD) / 4]; // plugin
            return arrays;
        }
    }
}
