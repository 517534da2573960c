import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Keeps a large heap of changing data. Arguments: shape, live MiB, threads, seconds to warm up, seconds to measure. */
public class Pauses {
    interface Shape {
        void operate(SplittableRandom random);
    }

    static volatile Object sink;

    /** A service's cache: most requests read an entry and make garbage, and one in four replaces it. */
    static class Cache implements Shape {
        record Entry(long key, String name, byte[] body) {}

        static final int ENTRY_BYTES = 610;
        final ConcurrentHashMap<Long, Entry> entries;
        final int size;

        Cache(long bytes) {
            size = (int) (bytes / ENTRY_BYTES);
            entries = new ConcurrentHashMap<>(size);
            SplittableRandom random = new SplittableRandom(1);
            for (long key = 0; key < size; key++) entries.put(key, entry(key, random));
        }

        static Entry entry(long key, SplittableRandom random) {
            byte[] body = new byte[random.nextInt(64, 832)];
            body[0] = (byte) key;
            return new Entry(key, Long.toString(key), body);
        }

        public void operate(SplittableRandom random) {
            long key = random.nextInt(size);
            Entry entry = entries.get(key);
            if (entry.key != key || entry.body[0] != (byte) key) throw new AssertionError("entry " + key);
            byte[] response = entry.body.clone();
            if (response[1] != 0) sink = response;
            if (random.nextInt(4) == 0) entries.put(key, entry(key, random));
        }
    }

    /** Trees of small nodes: branches are grown anew, and swapped between trees, which allocates nothing. */
    static class Forest implements Shape {
        static final class Node {
            Node left, right;
            final long height;

            Node(int height) {
                this.height = height;
                if (height == 0) return;
                left = new Node(height - 1);
                right = new Node(height - 1);
            }
        }

        static final int HEIGHT = 13;
        final Node[] trees;

        Forest(long bytes) {
            Runtime runtime = Runtime.getRuntime();
            List<Node> grown = new ArrayList<>();
            while (runtime.totalMemory() - runtime.freeMemory() < bytes) grown.add(new Node(HEIGHT));
            trees = grown.toArray(Node[]::new);
        }

        Node descend(SplittableRandom random, int height) {
            Node node = trees[random.nextInt(trees.length)];
            for (int path = random.nextInt(); node.height > height; path >>= 1)
                node = (path & 1) == 0 ? node.left : node.right;
            if (node.height != height) throw new AssertionError("height " + node.height);
            return node;
        }

        static long count(Node node) {
            return node == null ? 0 : 1 + count(node.left) + count(node.right);
        }

        public void operate(SplittableRandom random) {
            int height = random.nextInt(2, 8);
            Node one = descend(random, height), other = descend(random, height), branch = one.left;
            if (count(new Node(6)) != 127) throw new AssertionError("count");
            one.left = other.right;
            other.right = random.nextBoolean() ? branch : new Node(height - 1);
        }
    }

    /** Sessions that grow by events and a few large uploads, until they are the least recently used. */
    static class Sessions implements Shape {
        record Event(long time, String text) {}

        static final class Session {
            final List<Object> history = new ArrayList<>();
            long bytes;
        }

        static final int SESSION_BYTES = 200, EVENT_BYTES = 72, ACTIVE = 200_000;
        final LinkedHashMap<Long, Session> sessions = new LinkedHashMap<>(16, 0.75f, true);
        final long limit;
        long bytes, time;

        Sessions(long limit) {
            this.limit = limit;
            for (SplittableRandom random = new SplittableRandom(1); bytes < limit - (1 << 20);) operate(random);
        }

        public synchronized void operate(SplittableRandom random) {
            Session session = sessions.computeIfAbsent(++time / 20 + random.nextInt(ACTIVE), id -> new Session());
            StringBuilder request = new StringBuilder();
            for (int words = random.nextInt(2, 30); words > 0; words--) request.append(random.nextInt()).append(' ');
            int upload = random.nextInt(10_000) == 0 ? random.nextInt(10_000, 2_000_000) : 0;
            long added = (session.bytes == 0 ? SESSION_BYTES : 0) + (upload > 0 ? upload : EVENT_BYTES + request.length());
            session.history.add(upload > 0 ? new byte[upload] : new Event(time, request.toString()));
            session.bytes += added;
            bytes += added;
            for (Iterator<Session> eldest = sessions.values().iterator(); bytes > limit; eldest.remove())
                bytes -= eldest.next().bytes;
        }
    }

    /** A message broker: every message is kept, with an index by key, until its topic drops it as the oldest. */
    static class Broker implements Shape {
        record Message(String key, Map<String, String> headers, byte[] body) {}

        record Topic(ArrayDeque<Message> log, TreeMap<String, Message> latest) {}

        static final int TOPICS = 500, MESSAGE_BYTES = 920;
        final Topic[] topics = new Topic[TOPICS];
        final long retained;

        Broker(long bytes) {
            retained = bytes / MESSAGE_BYTES / TOPICS;
            Arrays.setAll(topics, i -> new Topic(new ArrayDeque<>(), new TreeMap<>()));
            SplittableRandom random = new SplittableRandom(1);
            for (long i = 0; i < retained * TOPICS; i++) operate(random);
        }

        public void operate(SplittableRandom random) {
            Topic topic = topics[random.nextInt(TOPICS)];
            String key = "k" + random.nextInt(1000);
            byte[] packet = ("{" + key + ":" + "x".repeat(random.nextInt(50, 1400)) + "}").getBytes();
            Message message = new Message(key, Map.of("id", Long.toHexString(random.nextLong())), packet);
            synchronized (topic) {
                topic.log.add(message);
                topic.latest.put(key, message);
                if (topic.log.size() <= retained) return;
                Message oldest = topic.log.remove();
                if (oldest.body[0] != '{') throw new AssertionError("message " + oldest.key);
                if (topic.latest.get(oldest.key) == oldest) topic.latest.remove(oldest.key);
            }
        }
    }

    /** A social network: users follow and unfollow each other, post into their followers' feeds, and read their own. */
    static class Network implements Shape {
        record Post(User author, String text) {}

        static final class User {
            final Set<User> followers = ConcurrentHashMap.newKeySet();
            final Post[] feed = new Post[16];
            int received;
        }

        static final int USER_BYTES = 1650, FOLLOWERS = 8;
        final User[] users;

        Network(long bytes) {
            users = new User[(int) (bytes / USER_BYTES)];
            Arrays.setAll(users, i -> new User());
            SplittableRandom random = new SplittableRandom(1);
            for (User user : users) {
                for (int i = 0; i < FOLLOWERS; i++) user.followers.add(users[random.nextInt(users.length)]);
                for (int i = 0; i < 4; i++) user.feed[i * 4] = post(user, random);
            }
        }

        static Post post(User author, SplittableRandom random) {
            return new Post(author, "#".repeat(random.nextInt(20, 400)));
        }

        public void operate(SplittableRandom random) {
            User user = users[random.nextInt(users.length)];
            int choice = random.nextInt(20);
            if (choice == 0) {
                Post post = post(user, random);
                for (User follower : user.followers) follower.feed[follower.received++ & 15] = post;
            } else if (choice == 1 && user.followers.add(users[random.nextInt(users.length)])) {
                user.followers.remove(user.followers.iterator().next());
            } else {
                StringBuilder page = new StringBuilder();
                for (Post post : user.feed) page.append(post == null ? "" : post.text).append('\n');
                sink = page.toString();
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        long bytes = Long.parseLong(arguments[1]) << 20;
        Shape shape = switch (arguments[0]) {
            case "cache" -> new Cache(bytes);
            case "forest" -> new Forest(bytes);
            case "sessions" -> new Sessions(bytes);
            case "broker" -> new Broker(bytes);
            default -> new Network(bytes);
        };
        LongAdder operations = new LongAdder();
        for (int i = 0; i < Integer.parseInt(arguments[2]); i++) {
            SplittableRandom random = new SplittableRandom(i);
            Thread thread = new Thread(() -> {
                for (;; operations.add(100)) {
                    for (int n = 0; n < 100; n++) shape.operate(random);
                }
            });
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((dead, error) -> {
                error.printStackTrace();
                System.exit(1);
            });
            thread.start();
        }
        Thread.sleep(1000 * Long.parseLong(arguments[3]));
        System.out.println("measuring");
        long start = System.nanoTime(), before = operations.sum();
        Thread.sleep(1000 * Long.parseLong(arguments[4]));
        System.out.println("operations per second: " + (long) ((operations.sum() - before) * 1e9 / (System.nanoTime() - start)));
    }
}
