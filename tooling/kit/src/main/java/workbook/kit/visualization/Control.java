package workbook.kit.visualization;

import java.util.function.Consumer;

/**
 * A dashboard button that acts on a running visualization.
 *
 * @param verb the control's identifier in the page's URL
 * @param effect receives the target's name. For an invalid target it must throw
 *     {@link workbook.kit.InvalidInputException} without changing any state.
 */
public record Control(String verb, String label, Target target, Consumer<String> effect) {
    /** The type of object that the user selects before activating a control. */
    public enum Target {
        NOTHING,
        /** A node or an actor. */
        MEMBER,
        /** A frame in flight, identified by its id. */
        MESSAGE,
        /** A state machine and an event type, separated by a space. */
        EVENT
    }

    /** One invocation of a control. */
    public record Activation(String verb, String target) {}

    /** Creates a control without a target. */
    public static Control of(String verb, String label, Runnable effect) {
        return new Control(verb, label, Target.NOTHING, _ -> effect.run());
    }
}
