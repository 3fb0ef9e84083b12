// A page with one library's modal, which the address's query names. The inspector is inside the app's root.
import { Dialog as HeadlessDialog, DialogPanel, DialogTitle } from '@headlessui/react';
import * as Radix from '@radix-ui/react-dialog';
import { createFocusTrap } from 'focus-trap';
import { useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

const style = { position: 'fixed', top: 40, left: 40, width: 240, background: 'white' };
const fields = (
  <>
    <input aria-label="In the modal" />
    <button type="button">Last</button>
  </>
);

function Trap({ close, options }) {
  const box = useRef();
  useEffect(() => {
    const trap = createFocusTrap(box.current, { onDeactivate: close, ...options }).activate();
    return () => trap.deactivate();
  }, [close, options]);
  return (
    <div ref={box} style={style}>
      {fields}
    </div>
  );
}

const MODALS = {
  Radix: ({ close }) => (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay style={{ position: 'fixed', inset: 0 }} />
        <Radix.Content style={style} aria-describedby={undefined}>
          <Radix.Title>Modal</Radix.Title>
          {fields}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  ),
  HeadlessUI: ({ close }) => (
    <HeadlessDialog open onClose={close}>
      <DialogPanel style={style}>
        <DialogTitle>Modal</DialogTitle>
        {fields}
      </DialogPanel>
    </HeadlessDialog>
  ),
  FocusTrap: Trap,
  DismissibleFocusTrap: ({ close }) => <Trap close={close} options={{ clickOutsideDeactivates: true }} />,
};
const Modal = MODALS[location.search.slice(1)];

function App() {
  const [isOpen, setOpen] = useState(false);
  return (
    <main>
      <button type="button" onClick={() => setOpen(true)}>
        Open the modal
      </button>
      {isOpen && <Modal close={() => setOpen(false)} />}
      <machvive-webmcp-inspect floating />
    </main>
  );
}

createRoot(document.getElementById('app')).render(<App />);
