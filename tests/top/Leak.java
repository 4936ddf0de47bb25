/** Leaks among garbage, and collects now and then. */
public class Leak {
    record Session(Session next, long first, long second) {}

    static Session sessions;
    static Object latest;
    static final long[][] table = new long[2000][1000];

    static void remember() {
        sessions = new Session(sessions, 1, 2);
    }

    public static void main(String[] arguments) {
        for (int round = 0; round < 6; round++) {
            for (int count = 0; count < 50000; count++)
                remember();
            for (int count = 0; count < 50000; count++)
                latest = new byte[300];
            System.gc();
        }
    }
}
