public class Greeter {
    static String greet(String name) { return "Hello, " + name; }

    static aspect Shouting {
        String around(): execution(String greet(..)) { return proceed().toUpperCase(); }
    }
}
