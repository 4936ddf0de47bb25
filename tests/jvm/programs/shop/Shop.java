package shop;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Deflater;

/** A small program whose numbers a test sets, so that a census shows when it was taken. */
class Shop {
    static Order[] orders = {};
    static Invoice[] invoices = {};
    static volatile Object litter;

    static void orders(int count) {
        Order[] changed = Arrays.copyOf(orders, count);
        for (int i = orders.length; i < count; i++)
            changed[i] = new Order();
        orders = changed;
    }

    static void invoices(int count) {
        invoices = new Invoice[count];
        for (int i = 0; i < count; i++)
            invoices[i] = new Invoice();
    }

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes * 1024; i++)
            litter = new byte[1024];
    }

    /** Starts a thread that is nearly always in one of JNI's critical regions. */
    static void compress() {
        byte[] input = new byte[1 << 18], output = new byte[1 << 19];
        new Random(1).nextBytes(input);
        Thread thread = new Thread(() -> {
            for (Deflater deflater = new Deflater();; deflater.reset()) {
                deflater.setInput(input);
                deflater.finish();
                deflater.deflate(output);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static void gc() {
        System.gc();
    }

    static void gcAndExit(int status) {
        System.gc();
        System.exit(status);
    }

    static long metaspaceBytes() {
        for (var pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals("Metaspace"))
                return pool.getUsage().getUsed();
        throw new IllegalStateException("there is no metaspace");
    }
}

class Order {
    final Item item = new Item();
}

/** 128 bytes, with compressed class pointers. */
class Item {
    long a, b, c, d, e, f, g, h, i, j, k, l, m, n;
}

class Invoice {}
