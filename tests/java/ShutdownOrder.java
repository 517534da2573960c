/** After main fails, the VM waits for other threads but not for daemons, then runs the hooks, and exits with 1. */
public class ShutdownOrder {
    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    public static void main(String[] arguments) {
        Thread main = Thread.currentThread();
        System.out.println(main + " in " + main.getThreadGroup().getParent().getName());
        main.setUncaughtExceptionHandler((thread, thrown) -> System.out.println(thread.getName() + " threw " + thrown));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));

        Thread daemon = new Thread(() -> join(Thread.currentThread()));
        daemon.setDaemon(true);
        daemon.start();
        new Thread(() -> {
            join(main);
            System.out.println("main is " + main.getState());
        }).start();
        throw new IllegalStateException("from main");
    }
}
