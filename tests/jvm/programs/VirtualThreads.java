import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Virtual threads, for programs that are compiled for a JDK without them. */
class VirtualThreads {
    static final boolean EXIST = Runtime.version().feature() >= 21;
    static final List<Thread> parked = new ArrayList<>();

    static Thread start(Runnable task) throws ReflectiveOperationException {
        return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    }

    /** Each stays for good, at a depth of its own, with an object that only its stack refers to. */
    static void park(int count, Supplier<Object> maker) throws Exception {
        CountDownLatch ready = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            int depth = i;
            parked.add(start(() -> hold(maker.get(), depth, ready)));
        }
        ready.await();
    }

    static void hold(Object object, int depth, CountDownLatch ready) {
        if (depth > 0) {
            hold(object, depth - 1, ready);
        } else {
            ready.countDown();
            while (!Thread.interrupted())
                LockSupport.park();
        }
        Reference.reachabilityFence(object);
    }
}
