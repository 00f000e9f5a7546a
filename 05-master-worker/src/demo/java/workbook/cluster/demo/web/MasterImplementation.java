package workbook.cluster.demo.web;

import java.util.stream.Stream;

/** The master implementations that the visualization can run. */
enum MasterImplementation {
    PERSISTENT("with a store"),
    IN_MEMORY("with no store"),
    /** The master of exercise 5.4, which does not support jobs. */
    TUTORIAL("the tutorial's");

    private final String label;

    MasterImplementation(String label) {
        this.label = label;
    }

    static MasterImplementation ofLabel(String label) {
        return Stream.of(values())
                .filter(implementation -> implementation.label.equals(label))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return label;
    }
}
