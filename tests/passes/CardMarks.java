// pass: remove card marks
class CardMarks extends Cases {
    // MARK_CARD: 2 -> 1
    static long sameObjectTwice(int n) {
        Cell c = cell, d = another;
        c.next = d;
        c.next = c;
        return n;
    }

    // MARK_CARD: 2 -> 1
    static long newObject(int n) {
        Cell made = new Cell();
        made.next = cell;
        sink = made;
        return n;
    }

    // MARK_CARD: 2 -> 2
    static long newObjectThatMayHaveGrownOld(int n) {
        Cell made = new Cell();
        call();
        made.next = cell;
        sink = made;
        return n;
    }
}
