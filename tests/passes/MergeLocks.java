// pass: merge locks
class MergeLocks extends Cases {
    // MONITOR_ENTER|MONITOR_EXIT: 4 -> 2
    static long oneAfterTheOther(int n) {
        Cell c = cell;
        return c.locked() + c.locked();
    }

    // MONITOR_ENTER|MONITOR_EXIT: 4 -> 4
    static long differentObjects(int n) { return cell.locked() + another.locked(); }

    // MONITOR_ENTER|MONITOR_EXIT: 4 -> 4
    static long checkBetween(int n) {
        Cell c = cell;
        return c.locked() / (n + 1) + c.locked();
    }
}
