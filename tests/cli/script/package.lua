-- A packed mod as the game reads it: from its own bytes, never from what foxconv says about them.
local files, decode = ...
local Package = { decode = decode, manifest = decode(files['custom-mod.json']) }
local GLOBALS = 'assert error ipairs next pairs pcall select tonumber tostring type xpcall math string table'

function Package.asset(path)
    for _, declared in ipairs(Package.manifest.content.assets) do
        if declared == path then return assert(files[path], path .. ' is not in the package') end
    end
    error(tostring(path) .. ' is not in content.assets', 2)
end

-- The numbers of sections and vertices, and the clips.
function Package.model(path)
    local bytes, model = Package.asset(path), { vertices = 0, clips = {} }
    local magic, _, sections, clips, at = string.unpack('<c4I4I4I4', bytes)
    assert(magic == 'SKAN', 'not a model')
    for _ = 1, sections do
        local vertices, indices, start = string.unpack('<I4I4', bytes, at)
        at, model.vertices = start + vertices * 32 + indices * 4, model.vertices + vertices
        for _ = 1, clips do
            local name, seconds, frames, loop, samples = string.unpack('<c16fI4I4', bytes, at)
            model.clips[name:match('^[^\0]*')] = { seconds = seconds, loop = loop == 1 }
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

-- Runs the entry script in the game's sandbox, and gives the function that it returns.
function Package.script()
    local globals, modules = {}, { json = { decode = decode } }
    for name in GLOBALS:gmatch('%S+') do globals[name] = _G[name] end
    function globals.require(name)
        assert(modules[name] ~= false, 'circular module ' .. name)
        if not modules[name] then
            local path = 'Scripts/' .. name:gsub('%.', '/') .. '.lua'
            modules[name] = false
            modules[name] = assert(load(Package.asset(path), '@' .. path, 't', globals))()
        end
        return modules[name]
    end
    local function refuse(_, name) error('the sandbox has no global ' .. name, 2) end
    setmetatable(globals, { __index = refuse, __newindex = refuse })
    local entry = Package.manifest.script.entry
    return assert(load(files[entry], '@' .. entry, 't', globals))()
end

return Package
