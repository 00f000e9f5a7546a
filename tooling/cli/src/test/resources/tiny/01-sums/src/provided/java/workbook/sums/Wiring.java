package workbook.sums;

import java.util.function.IntUnaryOperator;

public final class Wiring {
    private Wiring() {}

    public static IntUnaryOperator doubler() {
        return new Doubler();
    }
}
