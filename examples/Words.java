import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prints the most frequent words of its arguments. */
public class Words {
    record Tally(String word, long count) {}

    public static void main(String[] arguments) {
        Pattern.compile("\\W+")
                .splitAsStream(String.join(" ", arguments).toLowerCase())
                .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(3)
                .map(entry -> new Tally(entry.getKey(), entry.getValue()))
                .forEach(System.out::println);
    }
}
