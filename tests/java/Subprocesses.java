// stress-gc: 500
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Children get their streams, folder, environment and signal settings as from java, and are collected. */
public class Subprocesses {
    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    static void report(Process process) throws Exception {
        System.out.println(new String(process.getInputStream().readAllBytes()).strip() + " -> " + process.waitFor());
    }

    static void streams() throws Exception {
        Process cat = new ProcessBuilder("cat").start();
        cat.getOutputStream().write("through a pipe".getBytes());
        cat.getOutputStream().close();
        report(cat);
        report(shell("echo out; echo err >&2; exit 7").redirectErrorStream(true).start());
        report(ProcessBuilder.startPipeline(List.of(shell("yes"), shell("head -2"), shell("wc -l"))).get(2));
        shell("echo to a file").redirectOutput(new File("log")).start().waitFor();
        System.out.print(Files.readString(Path.of("log")));
        shell("echo inherited").inheritIO().start().waitFor();
    }

    static void surroundings() throws Exception {
        ProcessBuilder builder = shell("echo $ONLY $HOME; pwd").directory(new File("/"));
        builder.environment().clear();
        builder.environment().put("ONLY", "this");
        report(builder.start());
        report(new ProcessBuilder("ls", "/proc/self/fd").start());
        report(shell("kill -PIPE $$").start());
        report(shell("kill -TERM $$").start());
        try {
            new ProcessBuilder("./absent").start();
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }

    static void ending() throws Exception {
        Process waiting = new ProcessBuilder("cat").start();
        System.out.println(waiting.toHandle().parent().equals(ProcessHandle.of(ProcessHandle.current().pid())));
        System.out.println(ProcessHandle.current().children().count() + " child");
        Thread.currentThread().interrupt();
        try {
            waiting.waitFor();
        } catch (InterruptedException e) {
            System.out.println("interrupted while " + waiting.isAlive());
        }
        waiting.toHandle().destroyForcibly();
        System.out.println(waiting.onExit().thenApply(Process::exitValue).get());
        try {
            waiting.getOutputStream().write(new byte[100_000]);
        } catch (IOException e) {
            System.out.println("nobody reads");
        }
    }

    public static void main(String[] arguments) throws Exception {
        ending();
        streams();
        surroundings();
    }
}
