// pass: translate
/** Inlining, simplification and the order of blocks, all of which come before the first graph that is printed. */
class Translation extends Cases {
    interface Shape {
        int sides();
    }

    static final Shape[] SHAPES = {() -> 3, () -> 4, () -> 5};
    static final int FACTOR = Integer.parseInt("8");

    static int twice(int n) { return 2 * n; }

    // CALL: -> 0
    static long smallMethod(int n) { return twice(n); }

    // CALL: -> 1
    static long nativeMethod(int n) {
        call();
        return n;
    }

    // CALL: -> 0
    // BRANCH: -> 1
    static long twoReceivers(int n) { return SHAPES[n & 1].sides(); }

    // CALL .*interface: -> 1
    static long threeReceivers(int n) { return SHAPES[n % 3].sides(); }

    static class Animal {
        int legs() { return 4; }

        final int feet() { return legs(); }
    }

    static class Dog extends Animal {}

    static class Bird extends Animal {
        @Override
        int legs() { return 2; }
    }

    static Dog dog = new Dog();

    static {
        for (Animal each : new Animal[] {new Animal(), new Bird(), dog}) each.feet();
    }

    // CALL: -> 0
    static long overriddenOnlyElsewhere(int n) { return dog.feet(); }

    // BRANCH: -> 0
    // CHECK .*invalidates: -> 1
    static long branchNeverTaken(int n) { return n < 0 ? 1 : 2; }

    // MUL: -> 0
    // SHL: -> 1
    static long staticFinal(int n) { return n * FACTOR; }

    // DIV|CHECK: -> 0
    static long constantDivisor(int n) { return n / 7; }

    // DIV: -> 1
    static long variableDivisor(int n) { return 1000 / (n | 1); }

    // CHECK .*u<: -> 0
    static long indexInRange(int n) { return (sink = new int[8 + (n & 8)]) instanceof int[] made ? made[n & 7] : 0; }

    // PHI: -> 1
    // JUMP: -> 2
    static long phiOfOneValueGoes(int n) {
        int same = n;
        do {
            same += 0;
        } while (++n % 3 != 0);
        return same;
    }
}
