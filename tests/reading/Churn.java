/** Keeps a changing set of arrays alive, so that each of HotSpot's collectors runs all its kinds of cycle. */
public class Churn {
    public static void main(String[] arguments) {
        int rounds = Integer.parseInt(arguments[0]);
        byte[][] kept = new byte[12000][];
        for (int round = 0; round < rounds; round++) {
            for (int index = 0; index < 40000; index++)
                kept[(index * 31 + round) % kept.length] = new byte[1000];
            kept[round % kept.length] = new byte[700000];
            if (round % 5 == 4)
                System.gc();
        }
    }
}
