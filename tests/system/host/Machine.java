import java.lang.management.ManagementFactory;
import java.util.Optional;

/** Prints one fact about the machine, the process or the class library. */
public class Machine {
    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "processors" -> System.out.println(Runtime.getRuntime().availableProcessors());
            case "heap" -> System.out.println(Runtime.getRuntime().maxMemory() >> 20);
            case "started" -> System.out.println(ManagementFactory.getRuntimeMXBean().getStartTime());
            case "console" -> System.exit(System.console() == null ? 3 : 4);
            default -> {
                try {
                    Optional.empty().get();
                } catch (RuntimeException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
