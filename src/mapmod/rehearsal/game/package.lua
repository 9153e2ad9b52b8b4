-- A packed mod as the game reads it: from its own bytes, never from what foxconv says about them.
local files, decode = ...
local Package = { decode = decode, manifest = decode(files['custom-mod.json']) }
local GLOBALS = 'assert error ipairs next pairs pcall select tonumber tostring type xpcall'

local declared = {}
for _, path in ipairs(Package.manifest.content.assets) do declared[path] = true end

function Package.asset(path)
    if not declared[path] then error(tostring(path) .. ' is not in content.assets', 0) end
    return assert(files[path], path .. ' is not in the package')
end

-- The numbers of sections and vertices, and the clips. For the first section, also where each clip's frames start.
function Package.model(path)
    local bytes = Package.asset(path)
    local model = { bytes = bytes, vertices = 0, clips = {}, clip_names = {} }
    local magic, _, sections, clips, at = string.unpack('<c4I4I4I4', bytes)
    assert(magic == 'SKAN', 'not a model')
    for section = 1, sections do
        local vertices, indices, start = string.unpack('<I4I4', bytes, at)
        at, model.vertices = start + vertices * 32 + indices * 4, model.vertices + vertices
        for index = 1, clips do
            local name, seconds, frames, loop, samples = string.unpack('<c16fI4I4', bytes, at)
            if section == 1 then
                model.clip_names[index] = name:match('^[^\0]*')
                model.clips[model.clip_names[index]] = { seconds = seconds, loop = loop == 1, frames = frames, at = samples, vertices = vertices }
            end
            at = samples + frames * vertices * 24
        end
    end
    assert(at == #bytes + 1, 'trailing data')
    model.sections = sections
    return model
end

local rigs = {}
function Package.rig(path, format)
    rigs[path] = rigs[path] or decode(Package.asset(path))
    assert(rigs[path].format == format, path .. ' is no ' .. format)
    return rigs[path]
end

local function sandbox(given)
    local globals = {}
    for name in GLOBALS:gmatch('%S+') do globals[name] = given[name] or _G[name] end
    for _, library in ipairs({ 'math', 'string', 'table' }) do
        globals[library] = {}
        for key, value in pairs(_G[library]) do globals[library][key] = value end
    end
    globals._G = globals
    return given.guard and setmetatable(globals, given.guard) or globals
end

-- Runs the entry script in the game's sandbox, and gives what it returns. All of a game's mods share one `json`.
-- `given` may replace a global, and its `guard` becomes the metatable of them all.
function Package.script(json, given)
    local globals, modules, entry = sandbox(given), { json = json }, Package.manifest.script.entry
    local home = entry:match('^(.*/)') or ''
    rawset(globals, 'require', function(name)
        if modules[name] == false then error('circular module ' .. name, 2) end
        if modules[name] == nil then
            local path = home .. name:gsub('%.', '/') .. '.lua'
            if not declared[path] then error('there is no module ' .. name, 2) end
            modules[name] = false
            modules[name] = assert(load(Package.asset(path), '@' .. path, 't', globals))() or true
        end
        return modules[name]
    end)
    return assert(load(files[entry], '@' .. entry, 't', globals))()
end

return Package
