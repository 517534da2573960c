import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Strings, collections and I/O. */
class Library {
    static final String TEXT = "the quick brown fox jumps over the lazy dog, ".repeat(20) + "mail@example.org";
    static final List<Integer> NUMBERS = IntStream.range(0, 100).boxed().toList();

    static class Concatenate implements Sweep.Benchmark {
        String name = "many";

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += ("item " + (i & 1023) + " of " + name).length();
            return sum;
        }
    }

    static class BuildString implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                StringBuilder text = new StringBuilder();
                for (int j = 0; j < 20; j++) text.append("word").append(j).append(' ');
                sum += text.toString().length();
            }
            return sum;
        }
    }

    static class SearchString implements Sweep.Benchmark {
        final String wide = "\u20ac" + TEXT;

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += TEXT.indexOf("the end") + wide.indexOf("mail") + wide.indexOf('@');
            return sum;
        }
    }

    static class HashString implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += TEXT.substring(i & 7).hashCode();
            return sum;
        }
    }

    static class EncodeString implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                sum += new String(TEXT.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
            }
            return sum;
        }
    }

    static class EncodeBase64 implements Sweep.Benchmark {
        final byte[] bytes = TEXT.getBytes();

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                sum += Base64.getDecoder().decode(Base64.getEncoder().encode(bytes)).length;
            }
            return sum;
        }
    }

    static class Format implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += String.format("%5d %s %.2f", i, "text", i / 7.0).length();
            return sum;
        }
    }

    static class Regex implements Sweep.Benchmark {
        final Pattern address = Pattern.compile("[a-z]+@[a-z]+\\.(com|org)");

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += address.matcher(TEXT).find() ? 1 : 0;
            return sum;
        }
    }

    static class Streams implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                sum += NUMBERS.stream().filter(x -> x % 3 == 0).map(x -> x * x).collect(Collectors.toList()).size();
            }
            return sum;
        }
    }

    static class HashMaps implements Sweep.Benchmark {
        final String[] keys = IntStream.range(0, 1024).mapToObj(i -> "key" + i).toArray(String[]::new);

        public long run(int n) throws Throwable {
            long sum = 0;
            HashMap<String, Integer> map = new HashMap<>();
            for (int i = 0; i < n; i++) sum += map.merge(keys[i & 1023], 1, Integer::sum);
            return sum;
        }
    }

    static class TreeMaps implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            TreeMap<Integer, Integer> map = new TreeMap<>();
            for (int i = 0; i < n; i++) {
                map.put(i * 7919 & 1023, i);
                sum += map.size();
            }
            return sum;
        }
    }

    static class Lists implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                List<Integer> list = new ArrayList<>();
                for (Integer number : NUMBERS) list.add(number);
                sum += list.size();
            }
            return sum;
        }
    }

    static class Sort implements Sweep.Benchmark {
        final int[] numbers = new Random(1).ints(1000).toArray();

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                int[] copy = numbers.clone();
                Arrays.sort(copy);
                sum += copy[0];
            }
            return sum;
        }
    }

    static class Buffers implements Sweep.Benchmark {
        final ByteBuffer buffer = ByteBuffer.allocateDirect(1024);

        public long run(int n) throws Throwable {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                buffer.clear();
                while (buffer.hasRemaining()) buffer.putInt(i);
                sum += buffer.getInt(0);
            }
            return sum;
        }
    }

    static class FileAccess implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            byte[] block = new byte[512];
            Path path = Files.createTempFile("sweep", null);
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
                for (int i = 0; i < n; i++) {
                    file.write(block);
                    file.seek(0);
                    sum += file.read(block);
                    file.seek(0);
                }
            }
            Files.delete(path);
            return sum;
        }
    }

    static class Sockets implements Sweep.Benchmark {
        public long run(int n) throws Throwable {
            long sum = 0;
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                 Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                 Socket accepted = server.accept()) {
                client.setTcpNoDelay(true);
                for (int i = 0; i < n; i++) {
                    client.getOutputStream().write(i);
                    sum += accepted.getInputStream().read();
                }
            }
            return sum;
        }
    }
}
