// stress-gc: 500
import java.io.*;
import java.util.*;

/** Serialization, which makes objects without their own constructors and derives version numbers by reflection. */
public class Serialization {
    static class Plain {
        String origin;
        protected Plain() { origin = "Plain()"; }
    }

    static class Node extends Plain implements Serializable {
        static final List<String> LOG = new ArrayList<>();
        private final long id;
        transient int scratch = 5;
        Node next;
        Object payload;

        private Node(long id) {
            this.id = id;
            origin = "Node(long)";
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            LOG.add("read " + id);
        }
    }

    static class Heir extends Node {
        Heir() { super(2); }
    }

    record Span(int from, double[] weights) implements Serializable {}

    public static void main(String[] args) throws Exception {
        Node first = new Node(1);
        first.next = new Heir();
        first.next.next = first;
        first.payload = new ArrayList<>(List.of(Thread.State.NEW, new TreeMap<>(Map.of("k", 'v')), int[].class));
        first.next.payload = new Span(3, new double[] {0.5, -0.0});

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(first);
        }
        System.out.println(bytes.size() + " " + Arrays.hashCode(bytes.toByteArray()));
        for (Class<?> c : List.of(Node.class, Heir.class, Node[].class))
            System.out.println(ObjectStreamClass.lookup(c).getSerialVersionUID());

        Node copy = (Node) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(Node.LOG + " " + copy.origin + " " + copy.scratch + " " + (copy.next.next == copy));
        System.out.println(copy.payload + " " + Arrays.toString(((Span) copy.next.payload).weights()));
    }
}
