import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PotTest {
    @Test(timeout = 60_000)
    public void fillsWholeCups() {
        assertEquals(6, new Pot(1000).cups(150));
    }

    @Test(expected = ArithmeticException.class)
    public void refusesEmptyCups() {
        new Pot(1000).cups(0);
    }

    @Test
    public void runsOnTheSameKindOfVmAsMaven() {
        assertEquals(System.getProperty("maven.vm"), System.getProperty("java.vm.name"));
    }
}
