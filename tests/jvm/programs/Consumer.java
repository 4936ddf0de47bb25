import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** Uses known amounts of what the resource log measures. */
class Consumer {
    static final Object monitor = new Object();
    static byte[] kept;

    static void spin(int milliseconds) {
        var threads = ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + milliseconds * 1_000_000L;
        while (threads.getCurrentThreadCpuTime() < end)
            Thread.onSpinWait();
    }

    static int processors() {
        return Runtime.getRuntime().availableProcessors();
    }

    static void keep(int megabytes) {
        kept = new byte[megabytes << 20];
    }

    static void park(int count) {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> {
                while (true)
                    LockSupport.park();
            });
            thread.setDaemon(true);
            thread.start();
        }
    }

    static void collect(int count) {
        for (int i = 0; i < count; i++)
            System.gc();
    }

    static void contend(int count) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> {
                synchronized (monitor) {
                    monitor.notify();
                }
            });
            synchronized (monitor) {
                thread.start();
                while (thread.getState() != Thread.State.BLOCKED)
                    Thread.sleep(1);
            }
            thread.join();
        }
    }
}
