import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Objects of every shape, in numbers that hotspot/population.py knows. */
class Population {
    static class Empty {}

    static class Small {
        int value;
    }

    static class Wide {
        long first, second, third;
        byte odd;
        Object other;
    }

    static class Wider extends Wide {
        short more;
        Object another;
    }

    /** Its java.lang.Class is larger than others. */
    static class Statics {
        static long a, b, c, d, e, f, g;
        static Object h, i, j;
    }

    static class OnStack {}

    static class Doomed {}

    static class Late {}

    static class Lambdas {
        static IntSupplier capture(int value) {
            return () -> value;
        }
    }

    static class Bulk {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;
        Bulk next;
    }

    static final List<Object> kept = new ArrayList<>();
    static Small[] smalls;
    static Object doomed;
    static Bulk bulk;

    static void fill() throws Exception {
        smalls = new Small[200_000];
        for (int i = 0; i < smalls.length; i++)
            smalls[i] = new Small();
        for (int i = 0; i < 1000; i++)
            kept.addAll(List.of(new Empty(), new Wide(), new Wide(), new Wider(), Lambdas.capture(i)));
        kept.add(new Statics());
        fillArrays();
        fillLoaders();
        if (Runtime.version().feature() >= 15)
            kept.add(Definer.instances(defineHidden("PopulationHidden"), 55));
        if (VirtualThreads.EXIST)
            VirtualThreads.park(20, OnStack::new);
    }

    static void fillArrays() {
        for (int length = 0; length < 100; length++)
            kept.addAll(List.of(new Empty[length], new Empty[length][], new byte[length], new char[length]));
        // With regions of 1 MB: just over half of one, just under one, and several.
        for (int length : new int[] {131_073, 262_138, 600_001})
            kept.add(new Wide[length]);
    }

    static void fillLoaders() throws Exception {
        String[] loaders = {"left", "right", "right", null};
        for (int i = 0; i < loaders.length; i++) {
            Class<?> twin = new Definer(loaders[i]).define("population/Twin", i);
            kept.addAll(List.of(Definer.instances(twin, 11 * (i + 1)), Array.newInstance(twin, i)));
        }
        Definer foreign = new Definer("übersee");
        kept.add(Definer.instances(foreign.define("population/Größe名前", 1), 7));
        kept.add(Definer.instances(foreign.define("population/Beyond𝒳", 2), 8));
    }

    static Class<?> defineHidden(String name) throws Exception {
        Object options = Array.newInstance(Class.forName("java.lang.invoke.MethodHandles$Lookup$ClassOption"), 0);
        Object lookup = MethodHandles.Lookup.class
            .getMethod("defineHiddenClass", byte[].class, boolean.class, options.getClass())
            .invoke(MethodHandles.lookup(), Definer.classFile(name, 3), true, options);
        return ((MethodHandles.Lookup) lookup).lookupClass();
    }

    static void doom() {
        Doomed[] humongous = new Doomed[300_000];
        for (int i = 0; i < 50_000; i++)
            humongous[i] = new Doomed();
        doomed = humongous;
    }

    /** So few of the small ones die that a collector may not think it worth moving the others. */
    static void thin() {
        for (int i = 0; i < smalls.length; i += 40)
            smalls[i] = null;
        doomed = null;
    }

    static void addLate(int count) {
        for (int i = 0; i < count; i++)
            kept.add(new Late());
    }

    static void addBulk(int count) {
        for (int i = 0; i < count; i++) {
            Bulk link = new Bulk();
            link.next = bulk;
            bulk = link;
        }
    }

    /** Fills the heap softly, until an allocation has failed and a full collection has made room for it. */
    static void exhaust() {
        SoftReference<Bulk> head = new SoftReference<>(new Bulk());
        while (append(new Bulk(), head))
            continue;
    }

    static boolean append(Bulk link, SoftReference<Bulk> reference) {
        Bulk head = reference.get();
        if (head == null)
            return false;
        link.next = head.next;
        head.next = link;
        return true;
    }

    static long edenBytesAfterCollection() {
        for (var pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().contains("Eden"))
                return pool.getCollectionUsage().getUsed();
        throw new IllegalStateException("there is no eden");
    }

    static void gc() {
        System.gc();
    }
}
