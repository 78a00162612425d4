import { notify, notifyFailure } from "../state/notices";
import { fork } from "../state/opening";
import { mayMakeWorlds } from "../state/session";
import { world } from "../state/world";
import { Button } from "../ui/buttons";
import { useAction } from "../ui/requests";

const NAME_ROOM = 170;

export function ForkButton({ version }: { version: number }) {
  const forking = useAction();
  if (!mayMakeWorlds.value) return null;
  const name = `${[...(world.value?.name ?? "")].slice(0, NAME_ROOM).join("")} (fork at ${version})`;
  const made = () => notify({ text: `You are now in a fork from version ${version}. The original is unchanged.` });
  return (
    <Button icon="fork" onClick={() => forking.run(() => fork(version, name).then(made, notifyFailure))}>
      Fork from here
    </Button>
  );
}
