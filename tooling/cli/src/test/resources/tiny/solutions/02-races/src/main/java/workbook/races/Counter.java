package workbook.races;

public final class Counter {
    private int count;

    public void increment() {
        // @swap increment 1
        // @with count++;
        synchronized (this) {
            count++;
        }
        // @end
    }

    public synchronized int count() {
        return count;
    }
}
