package shop;

import java.io.InputStream;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The ways in which a JVM fails. Each answers with the error's message, once it has recovered. */
public class Failures
{
    static final class Receipt
    {
        long number, cents, time, till, clerk, customer, card, points, tax, change, items, weight;
    }

    static final class Ledger
    {
        final Map<Long, List<Receipt>> days = new HashMap<>();
    }

    static final class Plugin
    {
    }

    static final class PluginLoader extends ClassLoader
    {
        final Class<?> plugin;

        PluginLoader(byte[] code)
        {
            plugin = defineClass("shop.Failures$Plugin", code, 0, code.length);
        }
    }

    static Ledger ledger;
    static List<PluginLoader> plugins;

    static void book(Ledger ledger)
    {
        for (long day = 0;; day++) {
            List<Receipt> receipts = new ArrayList<>();
            ledger.days.put(day, receipts);
            for (int i = 0; i < 100; i++)
                receipts.add(new Receipt());
        }
    }

    static void leakUntilDeath()
    {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        book(ledger = new Ledger());
    }

    /** What fills the heap is gone once the error has been thrown. */
    static String leakOnStack()
    {
        try {
            book(new Ledger());
            return "";
        } catch (OutOfMemoryError error) {
            return error.getMessage();
        }
    }

    static void leakInThreads(int count) throws Exception
    {
        Thread[] threads = new Thread[count];
        CountDownLatch start = new CountDownLatch(1);
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread(() -> {
                await(start);
                leakOnStack();
            }, "clerk " + i);
            threads[i].start();
        }
        start.countDown();
        for (Thread thread : threads)
            thread.join();
    }

    static void leakInVirtualThread() throws Exception
    {
        Runnable leak = Failures::leakOnStack;
        ((Thread)Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, leak)).join();
    }

    static String askTooMuch()
    {
        try {
            return String.valueOf(new long[1 << 30].length);
        } catch (OutOfMemoryError error) {
            return error.getMessage();
        }
    }

    static String leakClasses() throws Exception
    {
        try (InputStream file = Failures.class.getResourceAsStream("Failures$Plugin.class")) {
            byte[] code = file.readAllBytes();
            for (plugins = new ArrayList<>();;)
                plugins.add(new PluginLoader(code));
        } catch (OutOfMemoryError error) {
            plugins = null;
            return error.getMessage();
        }
    }

    /** The JVM holds a lock of its own while it makes them. */
    static String leakArrayClasses() throws Exception
    {
        try (InputStream file = Failures.class.getResourceAsStream("Failures$Plugin.class")) {
            byte[] code = file.readAllBytes();
            plugins = new ArrayList<>();
            while (plugins.size() < 200)
                plugins.add(new PluginLoader(code));
            for (PluginLoader loader : plugins)
                Array.newInstance(loader.plugin, new int[255]);
            return "";
        } catch (OutOfMemoryError error) {
            plugins = null;
            return error.getMessage();
        }
    }

    /** No system can give it this stack. */
    static String startTooLargeThread()
    {
        try {
            new Thread(null, () -> {}, "giant", 1L << 50).start();
            return "";
        } catch (OutOfMemoryError error) {
            return error.getMessage();
        }
    }

    static void await(CountDownLatch latch)
    {
        try {
            latch.await();
        } catch (InterruptedException error) {
            throw new AssertionError(error);
        }
    }

    static void startDaemon(String name, Runnable work)
    {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }

    static void take(String how, Lock lock, Runnable then)
    {
        if (how.equals("monitors")) {
            synchronized (lock) {
                then.run();
            }
            return;
        }
        lock.lock();
        then.run();
    }

    /** Two threads each take one and want the other's: "monitors" or "locks". */
    static void cross(String how)
    {
        Lock[] pair = {new ReentrantLock(), new ReentrantLock()};
        CountDownLatch both = new CountDownLatch(2);
        for (int i = 0; i < 2; i++) {
            Lock own = pair[i], other = pair[1 - i];
            startDaemon(how + " " + i, () -> take(how, own, () -> {
                            both.countDown();
                            await(both);
                            take(how, other, () -> {});
                        }));
        }
    }

    /** Threads that wait for one which is only slow. */
    static void queueUp(int count)
    {
        Lock lock = new ReentrantLock();
        for (int i = 0; i < count; i++)
            startDaemon("queue " + i, () -> take("monitors", lock, () -> await(new CountDownLatch(1))));
    }
}
