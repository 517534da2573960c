/** Changes what jobs share in a layer, says what it sees, and holds its locks until its input ends. */
public class Neighbour {
    static String name = "nobody";

    public static void main(String[] arguments) throws Exception {
        synchronized ("shared") {
            synchronized (String.class) {
                synchronized (Neighbour.class) {
                    System.out.println(name + " " + System.setProperty("name", arguments[0]));
                    name = arguments[0];
                    System.in.readAllBytes();
                    System.out.println(name + " " + System.getProperty("name"));
                }
            }
        }
    }
}
