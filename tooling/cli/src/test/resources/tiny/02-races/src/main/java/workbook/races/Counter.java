package workbook.races;

public final class Counter {
    private int count;

    public void increment() {
        count++;
    }

    public synchronized int count() {
        return count;
    }
}
