import java.util.*;
import junit.framework.*;

/** Runs Guava's suites for the JDK's collections of one kind: Lists, Maps, Queues or Sets. */
public class CollectionSuites {
    public static void main(String[] args) throws Exception {
        Class<?> kind = Class.forName("com.google.common.collect.testing.TestsFor" + args[0] + "InJavaUtil");
        TestResult result = new TestResult();
        ((Test) kind.getMethod("suite").invoke(null)).run(result);
        System.out.println(result.runCount());
        for (Enumeration<TestFailure> faults : List.of(result.failures(), result.errors())) {
            for (TestFailure fault : Collections.list(faults)) {
                System.out.println(fault.failedTest());
                System.err.println(fault.trace());
            }
        }
    }
}
