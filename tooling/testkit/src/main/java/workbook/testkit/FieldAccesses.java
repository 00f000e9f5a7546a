package workbook.testkit;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the accesses to the non-volatile fields of a class, and to the plain collections in them. Immutable. */
final class FieldAccesses {
    private static final Pattern PLAIN_COLLECTION_CONSTRUCTOR = Pattern.compile(
            "java/util/((Linked|Identity)?HashMap|(Linked)?HashSet|Tree(Map|Set)|EnumMap|Array(List|Deque)|LinkedList"
                    + "|PriorityQueue)\\.(<init>|new\\w+)");
    private static final Pattern MUTATOR =
            Pattern.compile("(add|put|remove|compute|poll|offer|replace|retain).*|clear|merge|push|pop|set|sort");
    private static final Pattern VIEW = Pattern.compile("keySet|values|entrySet|reversed|sequenced.*");
    /** These calls read no element yet, so the caller may still acquire a lock before it does. */
    private static final Pattern DEFERRED_READ = Pattern.compile("stream|parallelStream|getClass");

    /**
     * An access by the instruction at {@code index} in {@code method}.
     *
     * @param isCollection whether it accesses the contents of the collection in {@code field}, and not the field
     */
    record Access(String field, boolean isCollection, boolean isWrite, MethodCode method, int index) {
        boolean conflictsWith(Access other) {
            return field.equals(other.field) && isCollection == other.isCollection && (isWrite || other.isWrite);
        }

        /** Whether the access is an assignment, which does not depend on the previous value. */
        boolean isAssignment() {
            return isWrite && !isCollection;
        }
    }

    private final String owner;
    private final Set<String> plainFields = new HashSet<>();
    private final Set<String> collectionFields = new HashSet<>();

    FieldAccesses(Class<?> type, ClassCode code) {
        owner = ClassCode.getInternalName(type);
        for (Field field : type.getDeclaredFields()) {
            // A comparison with Thread.currentThread() is correct even on a stale value.
            if (!Modifier.isVolatile(field.getModifiers()) && field.getType() != Thread.class) {
                plainFields.add(field.getName());
            }
        }
        Set<String> otherFields = new HashSet<>();
        for (MethodCode method : code.getMethods()) {
            List<Instruction> instructions = method.getInstructions();
            for (int index = 1; index < instructions.size(); index++) {
                if (instructions.get(index) instanceof FieldInstruction field && isPlain(field) && isWrite(field)) {
                    boolean isCollection = createsPlainCollection(instructions.get(index - 1));
                    (isCollection ? collectionFields : otherFields)
                            .add(field.name().stringValue());
                }
            }
        }
        collectionFields.removeAll(otherFields);
    }

    List<Access> findAccesses(MethodCode method) {
        List<Access> accesses = new ArrayList<>();
        for (int index = 0; index < method.getInstructions().size(); index++) {
            if (method.getInstructions().get(index) instanceof FieldInstruction field && isPlain(field)) {
                String name = field.name().stringValue();
                accesses.add(new Access(name, false, isWrite(field), method, index));
                if (!isWrite(field) && collectionFields.contains(name)) {
                    findCollectionAccess(name, method, index).ifPresent(accesses::add);
                }
            }
        }
        return accesses;
    }

    private static Optional<Access> findCollectionAccess(String field, MethodCode method, int index) {
        return method.findConsumingCall(index).flatMap(consumer -> {
            String name = consumer.call().name().stringValue();
            if (consumer.isReceiver() && VIEW.matcher(name).matches()) {
                return findCollectionAccess(field, method, consumer.index());
            }
            boolean isAccess = consumer.isReceiver()
                    ? !DEFERRED_READ.matcher(name).matches()
                    : name.equals("copyOf") || createsPlainCollection(consumer.call());
            boolean isWrite = consumer.isReceiver() && MUTATOR.matcher(name).matches();
            return isAccess
                    ? Optional.of(new Access(field, true, isWrite, method, consumer.index()))
                    : Optional.empty();
        });
    }

    private boolean isPlain(FieldInstruction field) {
        return field.owner().asInternalName().equals(owner)
                && plainFields.contains(field.name().stringValue());
    }

    private static boolean isWrite(FieldInstruction field) {
        return field.opcode() == Opcode.PUTFIELD || field.opcode() == Opcode.PUTSTATIC;
    }

    private static boolean createsPlainCollection(Instruction instruction) {
        return instruction instanceof InvokeInstruction call
                && PLAIN_COLLECTION_CONSTRUCTOR
                        .matcher(ClassCode.getQualifiedName(call))
                        .matches();
    }
}
