import java.util.Random;

/** Object graphs keep their shape, contents and identity hashes through young and full collections. */
// flags: -Xmx16m
// stress-gc: 2000
// memory: 5000
public class CollectedGraphs {
    static final class Node {
        final int id, hash = hashCode();
        final long[] payload;
        Node left, right;

        Node(int id) {
            this.id = id;
            payload = new long[id % 97];
            if (payload.length > 0 && payload[0] != 0) throw new AssertionError("not zero");
            if (payload.length > 0) payload[0] = payload[payload.length - 1] = id;
        }
    }

    // Large enough to be allocated in the old generation, so that only cards lead to what it holds.
    static final Node[] table = new Node[400_000];
    static Node latest;

    static long digest(Node node) {
        if (node == null) return 0;
        if (node.hash != node.hashCode()) throw new AssertionError("hash of " + node.id + " changed");
        return node.id + (node.payload.length > 0 ? 31 * node.payload[node.payload.length - 1] : 0);
    }

    static long digest() {
        long sum = digest(latest);
        for (int i = 0; i < table.length; i += 997) {
            if (table[i] != null) sum = sum * 7 + digest(table[i]) + 3 * digest(table[i].left) + digest(table[i].right);
        }
        return sum;
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < 1500; i++) {
                int slot = random.nextInt(400) * 997;
                Node node = new Node(round * 10_000 + i);
                if (table[slot] == null || i % 5 == 0) table[slot] = node;
                else if (i % 2 == 0) table[slot].left = node;
                else table[slot].right = latest;
                latest = node;
                byte[] garbage = new byte[random.nextInt(8000) + 1];
                if (garbage[garbage.length - 1]++ != 0) throw new AssertionError("not zero");
            }
            System.arraycopy(table, 0, table, 997, 997 * 50);
            long before = digest();
            if (round % 2 == 1) System.gc();
            System.out.println(before + " " + (digest() == before));
        }
    }
}
