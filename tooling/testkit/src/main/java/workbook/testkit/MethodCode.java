package workbook.testkit;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The instructions of one method, with their line numbers and control flow. Immutable. */
final class MethodCode {
    /** The call at {@code index}, which takes a value as its receiver or as an argument. */
    record ConsumingCall(int index, InvokeInstruction call, boolean isReceiver) {}

    private final MethodModel method;
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Integer> lineNumbers = new ArrayList<>();
    private final Map<Label, Integer> labelIndexes = new HashMap<>();

    MethodCode(MethodModel method, CodeModel code) {
        this.method = method;
        int lineNumber = 0;
        for (CodeElement element : code) {
            switch (element) {
                case LineNumber line -> lineNumber = line.line();
                case LabelTarget target -> labelIndexes.put(target.label(), instructions.size());
                case Instruction instruction -> {
                    instructions.add(instruction);
                    lineNumbers.add(lineNumber);
                }
                default -> {}
            }
        }
    }

    String getName() {
        return method.methodName().stringValue();
    }

    boolean isPrivate() {
        return method.flags().has(AccessFlag.PRIVATE);
    }

    boolean isSynchronized() {
        return method.flags().has(AccessFlag.SYNCHRONIZED);
    }

    List<Instruction> getInstructions() {
        return instructions;
    }

    int getLineNumber(int index) {
        return lineNumbers.get(index);
    }

    /** Returns the indexes that can execute after {@code index}, without exception handlers. */
    List<Integer> getSuccessors(int index) {
        return switch (instructions.get(index)) {
            case ReturnInstruction _, ThrowInstruction _ -> List.of();
            case BranchInstruction jump
            when jump.opcode() == Opcode.GOTO || jump.opcode() == Opcode.GOTO_W -> List.of(getIndex(jump.target()));
            case BranchInstruction branch -> List.of(index + 1, getIndex(branch.target()));
            case TableSwitchInstruction table -> getIndexes(table.defaultTarget(), table.cases());
            case LookupSwitchInstruction lookup -> getIndexes(lookup.defaultTarget(), lookup.cases());
            default -> List.of(index + 1);
        };
    }

    /**
     * Returns the call that consumes the value on top of the operand stack after {@code index}. The result is empty
     * unless only simple arguments are evaluated in between.
     */
    Optional<ConsumingCall> findConsumingCall(int index) {
        int valuesAbove = 0;
        for (int next = index + 1; next < instructions.size() && valuesAbove >= 0; next++) {
            int depth = valuesAbove;
            switch (instructions.get(next)) {
                case LoadInstruction _, ConstantInstruction _, NewObjectInstruction _ -> valuesAbove++;
                case TypeCheckInstruction _ -> {}
                case FieldInstruction field when field.opcode() == Opcode.GETSTATIC -> valuesAbove++;
                case FieldInstruction field when field.opcode() == Opcode.GETFIELD && depth > 0 -> {}
                case Instruction dup when dup.opcode() == Opcode.DUP && depth > 0 -> valuesAbove++;
                case InvokeDynamicInstruction call
                when call.typeSymbol().parameterCount() <= depth ->
                    valuesAbove += 1 - call.typeSymbol().parameterCount();
                case InvokeInstruction call -> {
                    int argumentCount = call.typeSymbol().parameterCount();
                    int operandCount = argumentCount + (call.opcode() == Opcode.INVOKESTATIC ? 0 : 1);
                    if (operandCount > valuesAbove) {
                        return Optional.of(new ConsumingCall(next, call, valuesAbove == argumentCount));
                    }
                    boolean isVoid = call.typeSymbol().returnType().equals(ConstantDescs.CD_void);
                    valuesAbove += (isVoid ? 0 : 1) - operandCount;
                }
                default -> {
                    return Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    private List<Integer> getIndexes(Label defaultTarget, List<SwitchCase> cases) {
        return Stream.concat(Stream.of(defaultTarget), cases.stream().map(SwitchCase::target))
                .map(this::getIndex)
                .toList();
    }

    private int getIndex(Label label) {
        return Objects.requireNonNull(labelIndexes.get(label));
    }
}
