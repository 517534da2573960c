import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadLocalRandom;

/** Prints what a layer must not freeze: with the argument "seeds" what differs in each run, else what it is given. */
public class Surroundings {
    static int runs;

    public static void main(String[] arguments) throws Exception {
        Path temporary = Files.createTempFile(Path.of(""), "", "");
        Files.delete(temporary);
        File old = File.createTempFile("old", "", new File("."));
        String permissions = PosixFilePermissions.toString(Files.getPosixFilePermissions(old.toPath()));
        old.delete();
        Object[] seeds = {
            Math.random(), new Random().nextLong(), ThreadLocalRandom.current().nextLong(),
            new SplittableRandom().nextLong(), new SecureRandom().nextLong(), UUID.randomUUID(), temporary, old
        };
        Object[] given = {
            ++runs, String.join(",", arguments), new File("a").getAbsolutePath(), Path.of("a").toAbsolutePath(),
            permissions, System.getenv("GIVEN"), System.getProperty("given"), System.console(),
            TimeZone.getDefault().getID(), Instant.EPOCH.atZone(ZoneId.systemDefault()), Locale.getDefault(),
            String.format("%,.1f", 1234.5), Charset.defaultCharset(), "é".getBytes().length,
            Runtime.getRuntime().availableProcessors(), ForkJoinPool.getCommonPoolParallelism(),
            Runtime.getRuntime().maxMemory() < 100 << 20, Integer.valueOf(500) == Integer.valueOf(500),
            assertsAreOn(), String.class.getDeclaredField("value").trySetAccessible()
        };
        for (Object line : arguments.length == 1 && arguments[0].equals("seeds") ? seeds : given) {
            System.out.println(line);
        }
    }

    static boolean assertsAreOn() {
        boolean on = false;
        assert on = true;
        return on;
    }
}
