import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Reads resources, or inflates the first entry of an archive in many ways, for test_inflating.py. */
public class Entries {
    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("inflate")) {
            inflate(Files.readAllBytes(Path.of(arguments[1])));
            return;
        }
        for (String name : arguments) {
            try (InputStream in = Entries.class.getResourceAsStream(name)) {
                System.out.println(in.read() + " " + Arrays.hashCode(in.readAllBytes()));
            }
        }
        System.err.println("zlib: " + Files.readString(Path.of("/proc/self/maps")).contains("/libzip.so"));
    }

    static void inflate(byte[] jar) throws Exception {
        ByteBuffer header = ByteBuffer.wrap(jar).order(ByteOrder.LITTLE_ENDIAN);
        int start = 30 + header.getShort(26) + header.getShort(28), length = header.getInt(18);
        Random random = new Random(1);
        Inflater inflater = new Inflater(true);
        for (int round = 0; round < 120; round++) {
            byte[] stream = Arrays.copyOfRange(jar, start, start + length + 7 * (round % 2));
            int place = random.nextInt(length);
            if (round % 3 == 1) stream[place] ^= 1 << random.nextInt(8);
            if (round % 6 == 2) stream = Arrays.copyOf(stream, Math.max(place / 8192 * 8192, length / 9000));
            inflater.reset();
            System.out.println(feed(inflater, stream, length, random.nextLong()));
        }
        try {
            Inflater wrapped = new Inflater();
            wrapped.setInput(jar, start, length);
            wrapped.inflate(new byte[1000]);
        } catch (DataFormatException e) {
            System.out.println(e);
        }
    }

    /** Gives input whenever the inflater says that it needs some, in pieces and buffers of changing kinds. */
    static String feed(Inflater inflater, byte[] stream, int length, long seed) {
        Random inputs = new Random(seed), outputs = new Random(seed);
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        boolean isSmall = inputs.nextBoolean();
        try {
            for (int next = 0, count = 1; !inflater.finished() && (count > 0 || next < stream.length); ) {
                if (inflater.needsInput() && next < stream.length) {
                    int size = next == 0 ? Math.min(length, 8192) : List.of(1, 700, 8192, 30000).get(inputs.nextInt(4));
                    size = Math.min(size, stream.length - next);
                    if (inputs.nextBoolean()) inflater.setInput(stream, next, size);
                    else inflater.setInput(ByteBuffer.allocateDirect(size).put(stream, next, size).flip());
                    next += size;
                }
                byte[] piece = new byte[1 + outputs.nextInt(isSmall ? 300 : 40000)];
                ByteBuffer buffer = outputs.nextInt(8) > 0 ? ByteBuffer.wrap(piece) : ByteBuffer.allocateDirect(piece.length);
                count = inflater.inflate(buffer);
                buffer.get(0, piece, 0, count);
                all.write(piece, 0, count);
            }
            return Arrays.hashCode(all.toByteArray()) + " " + inflater.finished() + " " + inflater.getBytesRead() + " "
                + inflater.getBytesWritten() + " " + inflater.inflate(new byte[9]) + " " + inflater.getAdler();
        } catch (DataFormatException e) {
            return e.toString();
        }
    }
}
