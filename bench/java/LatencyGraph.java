/** The live data of the latency benchmark and its request. latency/graph.c gives the reasons. */
final class LatencyGraph {
    static final int NODE_BYTES = 40;
    static final int REQUEST_NODE_COUNT = 400;

    private static final int TREE_DEPTH = 4;
    private static final int TREE_ANCHOR_COUNT = 1 << TREE_DEPTH;
    private static final int FIRST_ANCHOR = TREE_ANCHOR_COUNT;
    private static final int FIRST_TOKEN = 2 * TREE_ANCHOR_COUNT;
    private static final int TREE_NODE_COUNT = 3 * TREE_ANCHOR_COUNT - 1;
    private static final int CARGO_NODE_COUNT = 128;
    private static final int LIVE_BYTES_PER_CARGO_BYTE = 4;
    private static final long ANCHOR_STRIDE = 2654435761L;

    /** An anchor has its cargo on the left and its token on the right. */
    private static final class Node {
        Node left;
        Node right;
        long key;
        long tokenKey;

        Node(long key, Node left, Node right) {
            this.key = key;
            this.left = left;
            this.right = right;
        }
    }

    /** Keeps the compiler from dropping the short-lived tree. */
    static volatile Object escaped;

    private final Node[] directory;
    private final long cargoCount;
    private long nextCargo;
    private long randomCount;

    LatencyGraph(long liveBytes) {
        long cargoBytes = liveBytes / LIVE_BYTES_PER_CARGO_BYTE;
        directory = new Node[Math.toIntExact((liveBytes - cargoBytes) / NODE_BYTES / TREE_NODE_COUNT)];
        cargoCount = cargoBytes / NODE_BYTES / CARGO_NODE_COUNT;
        buildShuffledTrees();
        while (nextCargo < cargoCount)
            addCargo();
        System.gc();
    }

    void serveRequest() {
        escaped = newTree(0, REQUEST_NODE_COUNT - CARGO_NODE_COUNT);
        dropOldestCargo();
        addCargo();
        swapTokens();
    }

    void verify() {
        for (int tree = 0; tree < directory.length; tree++)
            verifyTree(directory[tree], tree, 1);
        for (long cargo = nextCargo - cargoCount; cargo < nextCargo; cargo++)
            verifyCargo(anchorOfCargo(cargo).left, cargoKey(cargo), CARGO_NODE_COUNT);
    }

    private static Node newTree(long key, int nodeCount) {
        if (nodeCount <= 1)
            return nodeCount == 1 ? new Node(key, null, null) : null;
        int leftCount = nodeCount / 2;
        Node left = newTree(key + 1, leftCount);
        Node right = newTree(key + 1 + leftCount, nodeCount - 1 - leftCount);
        return new Node(key, left, right);
    }

    private static void requireKey(Node node, long key) {
        if (node == null || node.key != key)
            Harness.fail("the live graph is damaged");
    }

    private static long graphKey(long tree, int position) {
        return tree * TREE_NODE_COUNT + position;
    }

    private long cargoKey(long cargo) {
        return graphKey(directory.length, 1) + cargo * CARGO_NODE_COUNT;
    }

    private Node findAnchor(long anyNumber) {
        long number = anyNumber % ((long) directory.length * TREE_ANCHOR_COUNT);
        int tree = (int) (number / TREE_ANCHOR_COUNT);
        Node node = directory[tree];
        for (int level = TREE_DEPTH; level > 0; level--)
            node = (number >> (level - 1) & 1) != 0 ? node.right : node.left;
        requireKey(node, graphKey(tree, FIRST_ANCHOR + (int) (number % TREE_ANCHOR_COUNT)));
        return node;
    }

    private Node anchorOfCargo(long cargo) {
        return findAnchor(cargo * ANCHOR_STRIDE);
    }

    private void addCargo() {
        Node cargo = newTree(cargoKey(nextCargo), CARGO_NODE_COUNT);
        anchorOfCargo(nextCargo++).left = cargo;
    }

    private void dropOldestCargo() {
        long cargo = nextCargo - cargoCount;
        Node anchor = anchorOfCargo(cargo);
        requireKey(anchor.left, cargoKey(cargo));
        anchor.left = null;
    }

    private static long scramble(long count) {
        long bits = (count + 1) * 0x9e3779b97f4a7c15L;
        bits = (bits ^ bits >>> 30) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
        return bits ^ bits >>> 31;
    }

    private void swapTokens() {
        Node first = findAnchor(scramble(randomCount++) >>> 1);
        Node second = findAnchor(scramble(randomCount++) >>> 1);
        Node token = first.right;
        long tokenKey = first.tokenKey;
        first.right = second.right;
        first.tokenKey = second.tokenKey;
        second.right = token;
        second.tokenKey = tokenKey;
    }

    private static int shuffle(long start, int count) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        long mask = (1L << bits) - 1;
        long index = start;
        do {
            for (int round = 0; round < 3; round++) {
                index = (index * ANCHOR_STRIDE + 1) & mask;
                index ^= index >> bits / 2;
            }
        } while (index >= count);
        return (int) index;
    }

    private void linkTree(Node[] loose, int tree, int[] places, Node[] nodes) {
        for (int position = 1; position <= TREE_NODE_COUNT; position++)
            places[position] = shuffle(graphKey(tree, position) - 1, loose.length);
        for (int position = 1; position <= TREE_NODE_COUNT; position++) {
            nodes[position] = loose[places[position]];
            nodes[position].key = graphKey(tree, position);
        }
        for (int position = 1; position < FIRST_TOKEN; position++) {
            Node node = nodes[position];
            if (position < FIRST_ANCHOR) {
                node.left = nodes[2 * position];
                node.right = nodes[2 * position + 1];
            } else {
                node.right = nodes[position + TREE_ANCHOR_COUNT];
                node.tokenKey = node.right.key;
            }
        }
        directory[tree] = nodes[1];
    }

    private void buildShuffledTrees() {
        Node[] loose = new Node[Math.multiplyExact(directory.length, TREE_NODE_COUNT)];
        for (int index = 0; index < loose.length; index++)
            loose[index] = new Node(0, null, null);
        System.gc();
        int[] places = new int[TREE_NODE_COUNT + 1];
        Node[] nodes = new Node[TREE_NODE_COUNT + 1];
        for (int tree = 0; tree < directory.length; tree++)
            linkTree(loose, tree, places, nodes);
    }

    private static void verifyCargo(Node node, long key, int nodeCount) {
        if (nodeCount == 0)
            return;
        requireKey(node, key);
        int leftCount = nodeCount / 2;
        verifyCargo(node.left, key + 1, leftCount);
        verifyCargo(node.right, key + 1 + leftCount, nodeCount - 1 - leftCount);
    }

    private static void verifyTree(Node node, int tree, int position) {
        requireKey(node, graphKey(tree, position));
        if (position >= FIRST_ANCHOR) {
            requireKey(node.right, node.tokenKey);
            return;
        }
        verifyTree(node.left, tree, 2 * position);
        verifyTree(node.right, tree, 2 * position + 1);
    }
}
