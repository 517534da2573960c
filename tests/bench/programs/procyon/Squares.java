import java.util.ArrayList;
import java.util.List;

public class Squares {
    public static void main(String[] arguments) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 5; i++) lines.add(i + " squared is " + i * i);
        System.out.println(lines);
    }
}
