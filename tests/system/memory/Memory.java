import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Uses memory in the ways that its arguments name, one after the other, for test_memory.py. */
public class Memory {
    static final int MIB = 1 << 20;
    static final List<Object> kept = new ArrayList<>();
    static Object sink;
    static int depth;

    public static void main(String[] steps) throws Exception {
        for (String step : steps) {
            String[] words = step.split(":");
            try {
                run(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0);
            } catch (OutOfMemoryError e) {
                kept.clear();
                System.out.println("caught " + e.getMessage());
            }
        }
    }

    static void run(String what, int count) throws Exception {
        switch (what) {
            case "churn" -> { for (int i = 0; i < count * 1024; i++) sink = new byte[1008]; }
            case "keep" -> { for (int i = 0; i < count * 1024; i++) kept.add(new byte[1008]); }
            case "arrays" -> { for (int i = 0; i < count; i++) sink = new byte[100 << 10]; }
            case "direct" -> kept.add(ByteBuffer.allocateDirect(count * MIB));
            case "load" -> load(count, false);
            case "hold" -> load(count, true);
            case "thin" -> { for (int i = 0; i < kept.size(); i++) if (i % count != 0) kept.set(i, null); }
            case "renew" -> { for (int i = 0; i < count * 1024; i++) kept.set(i % kept.size(), new byte[1008]); }
            case "drop" -> kept.clear();
            case "gc" -> System.gc();
            case "total" -> System.out.println("total " + Runtime.getRuntime().totalMemory() / MIB);
            case "max" -> System.out.println("max " + Runtime.getRuntime().maxMemory() / MIB);
            case "resident" -> System.out.println("resident " + resident());
            case "status" -> System.out.print(Files.readString(Path.of("/proc/self/status")));
            case "mappings" -> System.out.print(Files.readString(Path.of("/proc/self/smaps")));
            case "rest" -> { for (int i = 0; i < 200 && resident() > count; i++) Thread.sleep(100); }
            case "depth" -> {
                try {
                    recurse();
                } catch (StackOverflowError e) {
                    System.out.println("depth " + depth);
                }
            }
            default -> throw new IllegalArgumentException(what);
        }
    }

    static void recurse() {
        depth++;
        recurse();
    }

    /** Without mapped files. */
    static long resident() throws Exception {
        String[] pages = Files.readString(Path.of("/proc/self/statm")).split(" ");
        return (Long.parseLong(pages[1]) - Long.parseLong(pages[2])) * 4096 / MIB;
    }

    static void load(int count, boolean keep) throws Exception {
        byte[] bytes;
        try (InputStream in = Memory.class.getResourceAsStream("Memory.class")) {
            bytes = in.readAllBytes();
        }
        for (int i = 0; i < count; i++) {
            sink = new ClassLoader(null) {
                final Class<?> defined = defineClass("Memory", bytes, 0, bytes.length);
            };
            if (keep) kept.add(sink);
        }
    }
}
