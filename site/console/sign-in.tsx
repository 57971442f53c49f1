import type { VNode } from 'preact'
import { connectCustomer, connectOperator, createPost } from './api.ts'
import { DialogButton, Form, Input } from './ui/form.tsx'

interface CredentialProps {
  label: string
  hint: string
  /** Throws where the service refuses it. */
  verify(credential: string): Promise<unknown>
  onVerified(credential: string): void
}

function CredentialForm({ label, hint, verify, onVerified }: CredentialProps): VNode {
  const submit = async ({ credential = '' }: Record<string, string>) => {
    // A header cannot carry the rest, and the browser would report that as a network fault.
    if (!/^[ -~]+$/.test(credential)) throw new Error('It holds a character that no key or token has. Paste it again.')
    await verify(credential)
    onVerified(credential)
  }
  return (
    <Form submit="Sign in" onSubmit={submit}>
      <Input label={label} name="credential" type="password" hint={`${hint} It is kept in this tab only.`} required />
    </Form>
  )
}

export function CustomerSignIn({ onKey }: { onKey(apiKey: string): void }): VNode {
  const signUp = async ({ email }: Record<string, string>) => {
    await createPost()('/v1/account/signup', { email })
    return <p>A link is on its way to {email}. It opens your account and shows your key.</p>
  }
  return (
    <div class="stack">
      <CredentialForm
        label="API key"
        hint="It begins with rs_live_."
        verify={(apiKey) => connectCustomer(apiKey).account.info()}
        onVerified={onKey}
      />
      <div class="muted">
        No key yet?{' '}
        <DialogButton label="Sign up" look="link" submit="Send the link" onSubmit={signUp}>
          <Input label="Email" name="email" type="email" required />
        </DialogButton>
      </div>
    </div>
  )
}

export function OperatorSignIn({ onToken }: { onToken(token: string): void }): VNode {
  return (
    <CredentialForm
      label="Admin token"
      hint="ADMIN_TOKEN, or the one in the state folder's state.json."
      verify={(token) => connectOperator(token)('accounts/list', { limit: 1 })}
      onVerified={onToken}
    />
  )
}
