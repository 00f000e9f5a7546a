package workbook.sums;

import java.util.function.IntUnaryOperator;

public final class Repeater {
    public int twice(IntUnaryOperator step, int n) {
        return step.applyAsInt(n);
    }
}
