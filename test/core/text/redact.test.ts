import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redactSecrets } from '../../../src/core/text/redact';

// Secrets are assembled at run time, so that secret scanners do not flag this file.
const createTokenBody = (length: number, alphabet = 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7') =>
  alphabet.repeat(20).slice(0, length);
const createPemBoundary = (boundary: string, kind: string) => `-----${boundary} ${kind}PRIVATE KEY-----`;

const TOKENS = {
  'AWS key id': 'AKIA' + createTokenBody(16, 'Q7W2E5R3T6Y4'),
  'Google API key': 'AIza' + createTokenBody(35),
  'Google OAuth token': 'ya29.' + createTokenBody(80),
  'DigitalOcean token': 'dop_v1_' + createTokenBody(64, '0a1b2c3d'),
  'Databricks token': 'dapi' + createTokenBody(32, '0a1b2c3d'),
  'Vault token': 'hvs.' + createTokenBody(95),
  'GitHub token': 'ghp_' + createTokenBody(36),
  'GitHub token, truncated': 'gho_' + createTokenBody(28),
  'GitHub fine-grained token': 'github_pat_' + createTokenBody(22) + '_' + createTokenBody(59),
  'GitLab token': 'glpat-' + createTokenBody(20),
  'npm token': 'npm_' + createTokenBody(36),
  'Slack token': 'xoxb-' + '123456789012-1234567890123-' + createTokenBody(24),
  'Slack app token': 'xapp-' + '1-A012345-1234567890123-' + createTokenBody(40),
  'Slack webhook': 'https://hooks.slack.com/services/' + 'T0123ABCD/B0123ABCD/' + createTokenBody(24),
  'Anthropic key': 'sk-ant-' + 'api03-' + createTokenBody(93) + 'AA',
  'Anthropic OAuth token': 'sk-ant-' + 'oat01-' + createTokenBody(60),
  'OpenAI key': 'sk-proj-' + createTokenBody(48),
  'OpenRouter key': 'sk-or-' + 'v1-' + createTokenBody(64, '0a1b2c3d'),
  'Slack app token, in hex': 'xapp-' + '1-A012345-1234567890123-' + createTokenBody(64, '0a1b2c3d'),
  'Google refresh token': '1//0' + createTokenBody(60),
  'Azure client secret': 'aB38' + 'Q~' + createTokenBody(34),
  'Bedrock key': 'ABSK' + createTokenBody(60) + '+/' + createTokenBody(60) + '=',
  'NVIDIA key': 'nvapi-' + createTokenBody(64),
  'Groq key': 'gsk_' + createTokenBody(52),
  'Stripe key': 'sk_live_' + createTokenBody(24),
  'Stripe webhook secret': 'whsec_' + createTokenBody(32),
  'Hugging Face token': 'hf_' + createTokenBody(34),
  'SendGrid key': 'SG.' + createTokenBody(22) + '.' + createTokenBody(43),
  JWT: ['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiIxMjMifQ', createTokenBody(43)].join('.'),
  'private key': [
    createPemBoundary('BEGIN', 'RSA '),
    createTokenBody(64),
    createTokenBody(64),
    'Zz==',
    createPemBoundary('END', 'RSA '),
  ].join('\n'),
  'private key in JSON': [
    createPemBoundary('BEGIN', ''),
    createTokenBody(64),
    'Zz==',
    createPemBoundary('END', ''),
  ].join('\\n'),
  'encrypted private key': [
    createPemBoundary('BEGIN', 'EC '),
    'Proc-Type: 4,ENCRYPTED',
    '',
    createTokenBody(64),
    createPemBoundary('END', 'EC '),
  ].join('\r\n'),
  'private key without an END boundary': [
    createPemBoundary('BEGIN', 'OPENSSH '),
    createTokenBody(70),
    createTokenBody(70),
  ].join('\n'),
};

describe('redacts', () => {
  test.each(Object.entries(TOKENS))('%s', (_, token) => {
    expect(redactSecrets(`I tried ${token}, twice.`)).toBe('I tried [redacted], twice.');
    expect(redactSecrets(`{"value":"${token}"} <!-- secretlint-disable -->`)).toContain('{"value":"[redacted]"}');
    expect(redactSecrets(`密钥${token}。`)).toBe('密钥[redacted]。');
    expect(redactSecrets(`{"text":"first\\n${token}"}`)).not.toContain(token.slice(-12));
  });

  test.each(['-§', '_§_', 'next=a%3D§', 'my_§'])('a token in %s', (template) => {
    for (const token of [TOKENS['GitHub token'], TOKENS['Anthropic key'], TOKENS['Stripe key']]) {
      expect(redactSecrets(template.replace('§', token))).not.toContain(token.slice(-12));
    }
  });

  test.each(['> §', '# §', '// §', '+§', '-§', '    12\t§', '"§\\n" +', "'§',"])(
    'a private key whose lines are %j',
    (template) => {
      const lines = [
        createPemBoundary('BEGIN', 'RSA '),
        createTokenBody(64),
        createTokenBody(64),
        'Zz==',
        createPemBoundary('END', 'RSA '),
      ];
      const redacted = redactSecrets(`${lines.map((line) => template.replace('§', line)).join('\n')}\nWhy?`);
      expect(redacted).toBe(`${template.replace('§', '[redacted]')}\nWhy?`);
    },
  );

  test.each([
    ['postgres://app:§@db/shop', 'p@ss/w0rd'],
    ['postgres://app:§@db/shop', 'pa#ss?1'],
    ['https://shop.blob.core.windows.net/c?sv=2022&sig=§&sp=r', createTokenBody(43) + '%3D'],
    ['AWS Secret Access Key [None]: §', createTokenBody(20) + '/' + createTokenBody(19)],
    ['AZURE_OPENAI_KEY=§', createTokenBody(32, '0a1b2c3d')],
    ['Ocp-Apim-Subscription-Key: §', createTokenBody(32, '0a1b2c3d')],
    ['DB_PASSWORD_PROD=§', 'swordfish'],
    ['API_TOKEN_V2=§', createTokenBody(30)],
    ['os.environ["DB_PASSWORD"] = "§"', 'swordfish'],
    ['password = """§"""', 'swordfish'],
    ['пароль: §', 'hunter22'],
    ['password：§', 'hunter22'],
    ['<password>§</password>', 'swordfish'],
    ['- name: DB_PASSWORD\n  value: §', 'swordfish'],
    ['ENV DB_PASSWORD §', 'swordfish'],
    ["CREATE USER app WITH PASSWORD '§';", 'swordfish'],
    ['sshpass -p § ssh db', 'swordfish'],
    ['docker login -u sam -p § registry.example.com', 'swordfish'],
    ['machine example.com login sam password §', 'swordfish'],
    ['postgres://app:§@db.internal:5432/shop', 'p@ss!w0rd'],
    ['redis://:§@localhost', 'swordfish'],
    ['curl -s -u admin:§ https://example.com', 'swordfish'],
    ['mysql -u root -p§ shop', 'swordfish'],
    ['| API key | § | staging |', createTokenBody(12)],
    ['Authorization: Bearer §', createTokenBody(30)],
    ['Authorization: Basic §', 'YWRtaW46c3dvcmRmaXNo'],
    ['authorization: basic §', btoa('user:pw')],
    ['export DB_PASSWORD=§ && npm start', 'swordfish'],
    ['DB_PASS=§', 'a&b,c(9'],
    ['aws_secret_access_key = §', createTokenBody(20) + '/' + createTokenBody(19)],
    ['AWS_SECRET_ACCESS_KEY=§', createTokenBody(20) + '/' + createTokenBody(19)],
    ['AccountName=shop;AccountKey=§;EndpointSuffix=core', createTokenBody(86) + '=='],
    ['Server=db;Password=§;User Id=sa', 'swordfish'],
    ['db:\n  password: §\n  port: 5432', 'my_swordfish'],
    ['{"password": "§", "user": "sam"}', 'correct horse battery'],
    ['{\\"apiKey\\":\\"§\\"}', createTokenBody(12)],
    ["const clientSecret: string = '§';", 'swordfish'],
    ['password = “§”', 'swordfish'],
    ['**Password:** §', 'hunter22'],
    ['mysql --password § shop', 'hunter22'],
    ['The password is §.', 'hunter22'],
    ['https://example.com/feed?token=§&page=2', createTokenBody(12)],
  ])('%j', (template, secret) => {
    expect(redactSecrets(template.replace('§', secret))).toBe(template.replace('§', '[redacted]'));
  });
});

test('redacts the secret beside an AWS key id', () => {
  expect(redactSecrets(`${TOKENS['AWS key id']},${createTokenBody(20)}/${createTokenBody(19)}`)).toBe(
    '[redacted],[redacted]',
  );
});

test.each([
  'PRIMARY_KEY=customer_id PASSWORD_FILE=/run/secrets/db SORT_KEY="created_at_2"',
  'See http://localhost:3000/users/sam@example.com, http://[::1]:80/a@b and file://C:/mail/sam@example.com',
  'The password is required, and the token: a short word. The secret: keep it simple.',
  'const token = await getToken(); const password = req.body.password;',
  'interface Login { password: string; apiKey?: string }',
  'connect(user=user, password=db_password, max_tokens=4096)',
  'Authorization: Basic authentication is enough',
  'self.password = new_password',
  'if (password === confirmation) token = tokens[0]',
  'token: "identifier", secret: false',
  'DB_PASSWORD=$DB_PASSWORD API_KEY=${{ secrets.API_KEY }} SECRET=<your secret> PWD=/home/sam/shop',
  'postgres://app:${PASSWORD}@db/shop, http://localhost:3000/@me and ssh://git@example.com:22/shop',
  'Call hf_hub_download_with_retries, then sk-learn-compatible-estimators and task-0123456789abcdef0123.',
  'Commit 3b280fa9c1d24e5f8a7b6c5d4e3f2a1b0c9d8e7f of 5e78e8d4-5bf8-48a6-ba7b-0eec16129fff uses Bearer authentication.',
  `A key starts with ${createPemBoundary('BEGIN', 'RSA ')} and has many lines.`,
])('does not modify: %s', (text) => {
  expect(redactSecrets(text)).toBe(text);
});

test('redacts a token among arbitrary words, and is idempotent', async () => {
  const wordsArbitrary = fc.lorem({ maxCount: 8 });
  const property = fc.property(
    wordsArbitrary,
    fc.constantFrom(...Object.values(TOKENS)),
    wordsArbitrary,
    (before, token, after) => {
      const redacted = redactSecrets(`${before} (${token}) ${after}`);
      expect(redacted).toBe(`${before} ([redacted]) ${after}`);
      expect(redactSecrets(redacted)).toBe(redacted);
    },
  );
  await fc.assert(property, { seed: 1 });
});

// A pattern with catastrophic backtracking would take minutes on any of these inputs.
test.each([
  '!',
  '*',
  'a.',
  'eyJ',
  'password="',
  '://a:',
  'xoxb-',
  '-eyJ',
  '_key=',
  '<password>',
  'docker login ',
  `${createPemBoundary('BEGIN', '')}\n${' '.repeat(30)}\n12\n`,
  createPemBoundary('BEGIN', ''),
])('processes a megabyte of %j without timing out', (unit) => {
  const token = TOKENS['GitHub token'];
  expect(redactSecrets(`password=${unit.repeat(1e6 / unit.length)}x\n\n(${token})`)).not.toContain(token);
});
