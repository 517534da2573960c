// stress-gc: 1000
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.util.Map;
import java.util.concurrent.Callable;

/** Mapped, locked, watched and zipped files. */
public class FileChannels {
    static final Path FILE = Path.of("data");
    static volatile long sink;

    // The error is allowed to arrive a little after the access, so the attempt goes on for a while.
    static void expectFault(String what, Callable<?> access) throws Exception {
        try {
            for (int i = 0; i < 100; i++) {
                access.call();
                Thread.sleep(1);
            }
            System.out.println(what + " went unnoticed");
        } catch (InternalError e) {
            System.out.println(what + ": " + e.getMessage().contains("unsafe memory access"));
        }
    }

    static long sum(ByteBuffer buffer, int length) {
        long sum = 0;
        for (int i = 0; i < length; i += 8) sum += buffer.getLong(i);
        return sum;
    }

    static void mapping(FileChannel channel) throws Exception {
        MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, 16384);
        buffer.putLong(8, 0x0102030405060708L);
        buffer.force();
        System.out.println(Files.readAllBytes(FILE)[15]);
        for (int i = 0; i < 20; i++) sink = sum(buffer, 4096);
        channel.truncate(4096);
        expectFault("reading past the end", () -> sum(buffer, 4104));
        expectFault("writing past the end", () -> buffer.putInt(8192, 1));
        expectFault("writing a short", () -> buffer.putShort(8192, (short) 0x1234));
        expectFault("reading a double", () -> sink = (long) buffer.getDouble(12288));
        expectFault("copying past the end", () -> buffer.get(0, new byte[8192]));
        System.out.println(Long.toHexString(sum(buffer, 4096)));
    }

    public static void main(String[] arguments) throws Exception {
        try (var watcher = FileSystems.getDefault().newWatchService()) {
            Path.of("").register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            try (FileChannel channel = FileChannel.open(FILE, CREATE, READ, WRITE); var lock = channel.lock()) {
                System.out.println(watcher.take().pollEvents().get(0).context());
                mapping(channel);
                channel.tryLock();
            } catch (OverlappingFileLockException e) {
                System.out.println("locked");
            }
        }
        try (var channel = AsynchronousFileChannel.open(FILE)) {
            System.out.println(channel.read(ByteBuffer.allocate(5000), 96).get());
        }
        try (var zip = FileSystems.newFileSystem(Path.of("data.zip"), Map.of("create", "true"))) {
            System.out.println(Files.mismatch(FILE, Files.copy(FILE, zip.getPath("copy"))));
        }
    }
}
