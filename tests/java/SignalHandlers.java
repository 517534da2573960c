import java.util.concurrent.Semaphore;
import sun.misc.Signal;

/** A signal reaches its Java handler, and TERM runs the hooks and exits with 143. */
public class SignalHandlers {
    public static void main(String[] arguments) {
        Semaphore handled = new Semaphore(0);
        Signal user = new Signal("USR1");
        Signal.handle(user, signal -> {
            System.out.println(signal + " " + signal.getNumber() + " on " + Thread.currentThread().getName());
            handled.release();
        });
        for (int i = 0; i < 2; i++) {
            Signal.raise(user);
            handled.acquireUninterruptibly();
        }
        for (String name : new String[] {"KILL", "SEGV", "NONESUCH"}) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException refused) {
                System.out.println(refused.getMessage());
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        handled.acquireUninterruptibly();
    }
}
