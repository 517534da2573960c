// flags: -Xmx24m -Xmn2m
// stress-gc: 5000
// memory: 3000
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Threads move the only references to old objects about, and replace objects of all sizes, while collections run. */
public class ChangingGraph {
    static final class Node {
        final int id;
        final int[] body;
        Node next;
        Object[] others;
        WeakReference<Node> self;

        Node(Random random) {
            id = random.nextInt();
            int kind = random.nextInt(2000);
            body = new int[kind == 0 ? 70_000 : kind < 20 ? 2000 : random.nextInt(1, 100)];
            body[0] = body[body.length - 1] = id;
            if (kind % 50 == 1) others = new Object[kind];
            if (kind % 10 == 2) self = new WeakReference<>(this);
        }

        long sum() {
            if (body[0] != id || body[body.length - 1] != id) throw new AssertionError("body");
            if (self != null && self.get() != this) throw new AssertionError("weak reference");
            long sum = id;
            for (int i = 0; others != null && i < others.length; i++)
                sum += others[i] == null ? 0 : Integer.parseInt((String) others[i]);
            return sum;
        }
    }

    static long churn(int seed) {
        Random random = new Random(seed);
        Node[] lists = new Node[2000];
        for (int i = 0; i < 2 * lists.length; i++) push(lists, i % lists.length, new Node(random));
        long sum = 0;
        Node held = new Node(random);
        for (int step = 0; step < 40_000; step++) {
            int from = random.nextInt(lists.length);
            Node taken = lists[from];
            if (taken == null) continue;
            lists[from] = taken.next;
            taken.next = null;
            sum += taken.sum();
            if (held.others != null) held.others[random.nextInt(held.others.length)] = Integer.toString(step);
            push(lists, random.nextInt(lists.length), random.nextInt(3) == 0 ? held : new Node(random));
            held = taken;
        }
        for (Node node : lists) {
            for (; node != null; node = node.next) sum += node.sum();
        }
        return sum;
    }

    static void push(Node[] lists, int index, Node node) {
        node.next = lists[index];
        lists[index] = node;
    }

    public static void main(String[] arguments) throws InterruptedException {
        long[] sums = new long[2];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < sums.length; i++) {
            int index = i;
            threads.add(new Thread(() -> sums[index] = churn(index)));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        for (long sum : sums) System.out.println(sum);
    }
}
