import { type Form, type LlmProvider, named, prefixed, type Rule, rule } from '../rule.ts'
import { alnum, hex, lower, UUID } from './shapes.ts'

function llm(llmProvider: LlmProvider, type: string, description: string, ...forms: Form[]): Rule {
  return { ...rule(type, description, 'HIGH', ...forms), llmProvider }
}

const HEX_32 = /[0-9a-f]{32}/
const ALNUM_48 = /[A-Za-z0-9]{48}/

// Several vendors issue `sk-` keys of the same shape. The first rule that fits wins, so those with context come first.
export const aiRules: Rule[] = [
  llm(
    'anthropic',
    'anthropic_key',
    'Anthropic API key',
    prefixed('sk-ant-', /(?:api|admin|oat|ort)\d\d-[\w-]{40,200}/),
  ),
  llm(
    'deepseek',
    'deepseek_key',
    'DeepSeek API key',
    named('deepseek', /sk-[0-9a-z]{32}/),
    prefixed('sk-', HEX_32, { near: /deepseek/i }),
  ),
  llm(
    'qwen',
    'qwen_key',
    'Qwen (DashScope) API key',
    named(['dashscope', 'qwen'], /sk-[0-9a-z]{32}/),
    prefixed('sk-', HEX_32, { near: /dashscope|qwen/i }),
  ),
  llm(
    'moonshot',
    'moonshot_key',
    'Moonshot (Kimi) API key',
    named(['moonshot', 'kimi'], /sk-[A-Za-z0-9]{32,64}/),
    prefixed('sk-kimi-', /[A-Za-z0-9]{48,80}/),
    prefixed('sk-', /(?!\w{20}T3BlbkFJ)[A-Za-z0-9]{48}/, { near: /moonshot|kimi/i }),
  ),
  llm(
    'openai',
    'openai_key',
    'OpenAI API key',
    prefixed(['sk-proj-', 'sk-svcacct-', 'sk-admin-', 'sk-None-'], /[\w-]{40,250}/),
    prefixed('sk-', ALNUM_48),
  ),
  llm('google', 'google_api', 'Google API key, which may also open Gemini', prefixed('AIza', /[\w-]{35}/)),
  llm('alibaba', 'alibaba_access_key', 'Alibaba Cloud access key', prefixed('LTAI', /[A-Za-z0-9]{12,20}/)),
  llm(
    'bedrock',
    'bedrock_key',
    'Amazon Bedrock API key',
    prefixed('ABSK', /[A-Za-z0-9+/]{100,300}={0,2}/),
    prefixed('bedrock-api-key-', /[A-Za-z0-9+/]{100,3000}={0,2}/),
  ),
  llm('groq', 'groq_key', 'Groq API key', prefixed('gsk_', /[A-Za-z0-9]{48,56}/)),
  llm(
    'huggingface',
    'huggingface_token',
    'Hugging Face access token',
    prefixed(['hf_', 'api_org_'], /[A-Za-z0-9]{34,40}/),
  ),
  llm(
    'langsmith',
    'langsmith_key',
    'LangSmith API key',
    prefixed(['lsv2_pt_', 'lsv2_sk_'], /[0-9a-f]{32}_[0-9a-f]{10}/),
  ),
  llm('nvidia', 'nvidia_key', 'NVIDIA API key', prefixed('nvapi-', /[\w-]{60,80}/)),
  llm('replicate', 'replicate_token', 'Replicate API token', prefixed('r8_', /[A-Za-z0-9]{37,40}/)),
  llm('xai', 'xai_key', 'xAI API key', prefixed('xai-', /[A-Za-z0-9]{80}/)),
  rule('openrouter_key', 'OpenRouter API key', 'HIGH', prefixed('sk-or-v1-', /[0-9a-f]{64}/)),
  rule('llm_api_key', 'API key of the shape that DeepSeek and Qwen issue', 'HIGH', prefixed('sk-', HEX_32)),
  rule('perplexity_key', 'Perplexity API key', 'HIGH', prefixed('pplx-', ALNUM_48)),
  rule('cerebras_key', 'Cerebras API key', 'HIGH', prefixed('csk-', /[a-z0-9]{48}/)),
  rule('together_key', 'Together AI API key', 'HIGH', prefixed('tgp_v1_', /[\w-]{43}/)),
  rule('pinecone_key', 'Pinecone API key', 'HIGH', prefixed('pcsk_', /[A-Za-z0-9]{5,7}_[A-Za-z0-9]{60,66}/)),
  rule('tavily_key', 'Tavily API key', 'MEDIUM', prefixed(['tvly-dev-', 'tvly-prod-', 'tvly-'], /[A-Za-z0-9]{32}/)),
  rule('mistral_key', 'Mistral API key', 'HIGH', named('mistral', /[A-Za-z0-9]{32}/)),
  rule('cohere_key', 'Cohere API key', 'HIGH', named('cohere', /[A-Za-z0-9]{40}/)),
  rule('elevenlabs_key', 'ElevenLabs API key', 'MEDIUM', named('eleven', /sk_[0-9a-f]{48}/)),
  rule('wandb_key', 'Weights & Biases API key', 'HIGH', named('wandb', /[0-9a-f]{40}/)),
  rule('fireworks_key', 'Fireworks AI API key', 'HIGH', prefixed('fw_', alnum(22, 24))),
  rule('anyscale_key', 'Anyscale credential', 'HIGH', prefixed('esecret_', lower(26))),
  rule('voyage_key', 'Voyage AI API key', 'MEDIUM', named('voyage', /pa-[\w-]{43}/)),
  rule('jina_key', 'Jina AI API key', 'MEDIUM', prefixed('jina_', /[0-9a-f]{32}[\w-]{28}/)),
  rule('firecrawl_key', 'Firecrawl API key', 'MEDIUM', prefixed('fc-', hex(32))),
  rule('stability_key', 'Stability AI API key', 'HIGH', named('stability', /sk-[A-Za-z0-9]{48}/)),
  rule('runway_key', 'Runway API key', 'HIGH', prefixed('key_', hex(128))),
  rule('runpod_key', 'RunPod API key', 'HIGH', prefixed('rpa_', alnum(40, 48))),
  rule('modal_secret', 'Modal token secret', 'HIGH', named('modal', /as-[A-Za-z0-9]{22}/)),
  rule('fal_key', 'fal API key', 'HIGH', named('fal_', /[0-9a-f-]{36}:[0-9a-f]{32}/)),
  rule('deepgram_key', 'Deepgram API key', 'MEDIUM', named('deepgram', hex(40))),
  rule('assemblyai_key', 'AssemblyAI API key', 'MEDIUM', named('assemblyai', hex(32))),
  rule('deepl_key', 'DeepL API key', 'MEDIUM', named('deepl', /[0-9a-f-]{36}:fx/), named('deepl', UUID)),
  rule('ai21_key', 'AI21 API key', 'HIGH', named('ai21', alnum(32)), named('ai21', UUID)),
  rule('azure_openai_key', 'Azure OpenAI key', 'HIGH', named(['azure_openai', 'azureopenai'], hex(32))),
  rule('zhipu_key', 'Zhipu API key', 'HIGH', named('zhipu', /[0-9a-f]{32}\.[A-Za-z0-9]{16}/)),
  rule('langfuse_key', 'Langfuse secret key', 'MEDIUM', prefixed('sk-lf-', UUID)),
  rule('llamacloud_key', 'LlamaCloud API key', 'MEDIUM', prefixed('llx-', alnum(48))),
  rule('e2b_key', 'E2B API key', 'HIGH', prefixed('e2b_', hex(40))),
  rule('clarifai_token', 'Clarifai access token', 'MEDIUM', named('clarifai', hex(32))),
  rule('kaggle_key', 'Kaggle API key', 'MEDIUM', named('kaggle', hex(32)), prefixed('KGAT_', hex(32))),
  rule('serpapi_key', 'SerpApi key', 'MEDIUM', named('serpapi', hex(64))),
  rule('apify_token', 'Apify API token', 'MEDIUM', prefixed('apify_api_', alnum(36))),
  rule('privateai_key', 'Private AI API key', 'MEDIUM', named(['privateai', 'private_ai', 'private-ai'], lower(32))),
]
